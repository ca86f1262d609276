#include "io/lazy_image.hpp"

#include <utility>

#include "io/files.hpp"
#include "io/image_decoding.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"

namespace tessera {
namespace {

codecs::ImageHeader read_header_of(const FilePiece& file) {
    constexpr std::uint64_t usual_header_bytes = 4096;
    for (std::uint64_t length = usual_header_bytes;; length *= 64) {
        try {
            return read_image_header(file.part(0, length).read().bytes, file.size());
        } catch (const Error& error) {
            // Otherwise the fault may only be that the header goes on.
            if (stops_loading(error) || length >= file.size()) throw;
        }
    }
}

}  // namespace

LazyImage::LazyImage(FilePiece file, std::string name)
    : file_(std::move(file)),
      name_(std::move(name)),
      header_(reading(name_, [&] { return read_header_of(file_); })) {}

template <class Job>
auto LazyImage::with_contents(const Job& job) const {
    return reading(name_, [&] {
        const SharedBytes contents = file_.read();
        const EncodedImage image(contents.bytes);
        if (image.header() != header_) throw Error("the file has changed since it was opened");
        return job(image);
    });
}

void LazyImage::check(const LoadOptions& options) const {
    if (options.images == ImageDecoding::at_once) return;
    if (const std::string_view ending = header_.whole_ending; !options.strict && !ending.empty()) {
        const FilePiece end = file_.part(file_.size() - ending.size(), ending.size());
        if (as_text(reading(name_, [&] { return end.read(); }).bytes) == ending) return;
    }
    with_contents([&](const EncodedImage& image) {
        if (options.strict || !image.looks_whole()) image.decode([](ConstImageView) {});
    });
}

Image LazyImage::decode() const {
    return with_contents([](const EncodedImage& image) { return image.decode(); });
}

Image LazyImage::decode_in_full() const {
    return with_contents([](const EncodedImage& image) { return image.decode_in_full(); });
}

TextureSource LazyImage::texture_source(PixelFormat format) const {
    if (header_.format != PixelFormat::srgb8) format = header_.format;
    const auto read_rows = [file = *this, format](const RowSink& take) {
        file.with_contents([&](const EncodedImage& image) {
            image.decode([&](ConstImageView rows) {
                rows.format = format;
                take(rows);
            });
        });
    };
    return {int(header_.width), int(header_.height), format, read_rows, header_.has_alpha};
}

bool is_decoded_later(std::int64_t width, std::int64_t height, const LoadOptions& options) {
    constexpr std::int64_t too_small_to_gain = 256 * 256;
    return options.images == ImageDecoding::never ||
           (options.images == ImageDecoding::when_seen && width * height > too_small_to_gain);
}

Texture texture_from(TextureSource source, const LoadOptions& options) {
    if (is_decoded_later(source.width, source.height, options)) return Texture::on_demand(std::move(source));
    return Texture::from_source(source);
}

}  // namespace tessera
