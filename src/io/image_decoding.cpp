#include "io/image_decoding.hpp"

#include <climits>
#include <cstdlib>
#include <string>
#include <tuple>

#include <webp/decode.h>

#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/jpeg_decoder.hpp"
#include "io/limits.hpp"
#include "io/naming.hpp"
#include "io/stb_decoder.hpp"

namespace tessera {
namespace {

const std::uint8_t* as_unsigned(std::span<const std::byte> bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

bool is_webp(std::string_view file) {
    return file.size() >= 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WEBP";
}
bool is_jpeg(std::string_view file) { return file.starts_with("\xFF\xD8"); }
bool is_png(std::string_view file) { return file.starts_with("\x89PNG"); }

struct ImageSize {
    std::int64_t width = 0;
    std::int64_t height = 0;
};

ImageSize claimed_size(std::span<const std::byte> bytes) {
    const std::string_view file = as_text(bytes);
    // stb_image gives up on a huge PNG without saying how large it is.
    if (is_png(file) && file.size() >= 24 && file.substr(12, 4) == "IHDR") {
        const auto big_endian = [&](std::size_t at) {
            std::int64_t value = 0;
            for (const std::byte byte : bytes.subspan(at, 4)) value = value << 8 | std::int64_t(byte);
            return value;
        };
        return {big_endian(16), big_endian(20)};
    }
    if (const std::string_view format = foreign_format(file); !format.empty()) {
        throw Error("is " + std::string(format) + ", not an image that Tessera reads");
    }
    int width = 0;
    int height = 0;
    const bool known = is_webp(file)   ? WebPGetInfo(as_unsigned(bytes), bytes.size(), &width, &height) != 0
                       : is_jpeg(file) ? measure_jpeg(bytes, width, height)
                                       : measure_with_stb(bytes, width, height);
    if (!known) throw Error("is damaged, or not a PNG, JPEG, WebP, TGA, BMP, GIF or HDR image");
    // A BMP stored top row first has a negative height.
    return {width, std::abs(std::int64_t{height})};
}

/// The best that a format can compress. It exposes a short file before the memory it claims is allocated.
std::int64_t most_pixels_per_byte(std::string_view file) {
    if (is_webp(file)) return std::int64_t{max_image_size} * max_image_size;
    if (is_png(file) || file.starts_with("GIF")) return 1032 * 8;  // Deflate's best, at one bit a pixel.
    if (is_jpeg(file)) return 64 * 8;                              // JPEG: one bit for a block.
    if (file.starts_with("BM")) return 8;
    return 64;  // TGA and HDR: a run of 128 pixels in two bytes.
}

ImageSize checked_size(std::span<const std::byte> bytes) {
    if (bytes.empty()) throw Error("the file is empty");
    check_limit(bytes.size(), INT_MAX, "bytes of image");
    const ImageSize size = claimed_size(bytes);
    const std::string pixels = std::to_string(size.width) + " x " + std::to_string(size.height) + " pixels";
    if (size.width > max_image_size || size.height > max_image_size) {
        throw LimitError(pixels + " are over the limit of " + std::to_string(max_image_size) + " a side");
    }
    if (size.width < 1 || size.height < 1) throw Error("the image is damaged: it claims " + pixels);
    if (size.width * size.height > std::ssize(bytes) * most_pixels_per_byte(as_text(bytes))) {
        throw Error("the image is truncated: the file is too short for " + pixels);
    }
    return size;
}

Image decode_webp(std::span<const std::byte> bytes, const ImageSize& size) {
    Image image(int(size.width), int(size.height));
    const std::span<std::uint8_t> out = image.pixels<std::uint8_t>();
    if (WebPDecodeRGBAInto(as_unsigned(bytes), bytes.size(), out.data(), out.size(), image.width() * 4) ==
        nullptr) {
        throw Error("the WebP image is damaged, truncated or animated");
    }
    return image;
}

}  // namespace

std::uint64_t count_image_pixels(std::span<const std::byte> bytes) {
    const ImageSize size = checked_size(bytes);
    return std::uint64_t(size.width * size.height);
}

Image decode_image(std::span<const std::byte> bytes) {
    const ImageSize size = checked_size(bytes);
    if (is_jpeg(as_text(bytes))) return decode_jpeg(bytes);
    return is_webp(as_text(bytes)) ? decode_webp(bytes, size) : decode_with_stb(bytes);
}

Image load_image(const std::filesystem::path& file) {
    const std::vector<std::byte> bytes = read_file(file);
    return reading(file.string(), [&] { return decode_image(bytes); });
}

Image load_image_in_full(const std::filesystem::path& file) {
    const std::vector<std::byte> bytes = read_file(file);
    return reading(file.string(), [&] {
        std::ignore = checked_size(bytes);
        return is_16_bit(bytes) ? decode_16_bit_with_stb(bytes) : decode_image(bytes);
    });
}

}  // namespace tessera
