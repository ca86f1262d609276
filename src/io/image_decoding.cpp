#include "io/image_decoding.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <string>

#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/lazy_image.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

const codecs::Codec& codec_for(std::string_view file) {
    using namespace codecs;
    if (file.empty()) throw Error("the file is empty");
    for (const Codec* codec : {&png, &jpeg, &webp, &ktx2, &dds, &tiff, &exr, &radiance, &gif, &bmp}) {
        if (codec->recognizes(file)) return *codec;
    }
    if (const std::string_view format = foreign_format(file); !format.empty())
        throw Error("is " + std::string(format) + ", not an image that Tessera reads");
    return tga;
}

std::string size_in_words(const codecs::ImageHeader& header) {
    return std::to_string(header.width) + " x " + std::to_string(header.height) + " pixels";
}

LazyImage open_image(const std::filesystem::path& file) {
    const auto open = [&] {
        return FilePiece(names_a_descriptor(file) ? read_descriptor(file) : InputFile(file));
    };
    return {reading(file.string(), open), file.string()};
}

}  // namespace

codecs::ImageHeader read_image_header(std::span<const std::byte> start, std::uint64_t file_size) {
    check_limit(file_size, INT_MAX, "bytes of image");
    const codecs::Codec& codec = codec_for(as_text(start));
    const codecs::ImageHeader header = codec.read_header(start);
    if (header.width > max_image_size || header.height > max_image_size) {
        throw LimitError(size_in_words(header) + " are over the limit of " + std::to_string(max_image_size) +
                         " a side");
    }
    if (header.width < 1 || header.height < 1)
        throw Error("the image is damaged: it claims " + size_in_words(header));
    if (header.width * header.height > std::int64_t(file_size) * codec.most_pixels_per_byte)
        throw Error("the image is truncated: the file is too short for " + size_in_words(header));
    return header;
}

EncodedImage::EncodedImage(std::span<const std::byte> file)
    : file_(file), codec_(&codec_for(as_text(file))), header_(read_image_header(file, file.size())) {}

bool EncodedImage::looks_whole() const {
    return codec_->looks_whole == nullptr || codec_->looks_whole(file_);
}

void EncodedImage::decode(const RowSink& take) const {
    std::int64_t rows_left = header_.height;
    codec_->decode(file_, header_, [&](ConstImageView rows) {
        if (rows.width != header_.width || (rows_left -= rows.height) < 0)
            throw Error("the image is damaged: its header gives two sizes");
        take(rows);
    });
}

Image EncodedImage::decode() const {
    Image image(int(header_.width), int(header_.height), header_.format);
    int y = 0;
    decode([&](ConstImageView rows) {
        copy_pixels(rows, image.view().rows(y, rows.height));
        y += rows.height;
    });
    return image;
}

Image EncodedImage::decode_in_full() const {
    Image deep = codecs::decode_16_bit_png(file_);
    return deep.width() > 0 ? std::move(deep) : decode();
}

Image decode_image(std::span<const std::byte> bytes) {
    return reading("", [&] { return EncodedImage(bytes).decode(); });
}

Image load_image(const std::filesystem::path& file) try {
    return open_image(file).decode();
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

Image load_image_in_full(const std::filesystem::path& file) try {
    return open_image(file).decode_in_full();
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
