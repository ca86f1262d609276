#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <string_view>

#include <libdeflate.h>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/write_file.hpp>

#include "io/parallel.hpp"

namespace tessera {
namespace {

struct PngLayout {
    std::uint8_t bit_depth;
    std::uint8_t color_type;
    std::size_t pixel_bytes;
};

constexpr PngLayout png_grey16{16, 0, 2};
constexpr PngLayout png_rgb{8, 2, 3};
constexpr PngLayout png_rgba{8, 6, 4};

PngLayout choose_layout(const Image& image) {
    if (image.width() == 0) throw Error("an image with no pixels cannot be a PNG");
    std::uint32_t in_all = UINT32_MAX;
    std::uint32_t in_any = 0;
    for (const std::uint32_t pixel : image.pixels<std::uint32_t>()) {
        in_all &= pixel;
        in_any |= pixel;
    }
    if (image.format() == PixelFormat::srgb8 || image.format() == PixelFormat::rgba8)
        return in_all >> 24 == 255 ? png_rgb : png_rgba;
    if (image.format() != PixelFormat::r32u)
        throw Error("only srgb8, rgba8 and r32u images can be written as PNG");
    if (in_any > UINT16_MAX) throw Error("a 16-bit PNG cannot hold values over 65535");
    return png_grey16;
}

/// `out` has room for one byte more than the row.
void pack_row(const Image& image, std::size_t y, const PngLayout& layout, std::uint8_t* out) {
    const auto width = std::size_t(image.width());
    for (const std::uint32_t pixel : image.pixels<std::uint32_t>().subspan(y * width, width)) {
        if (layout.bit_depth == 16) {
            out[0] = std::uint8_t(pixel >> 8);
            out[1] = std::uint8_t(pixel);
        } else {
            std::memcpy(out, &pixel, sizeof pixel);
        }
        out += layout.pixel_bytes;
    }
}

/// Each row as its difference from the one above. On renders that filter does about as well as a search among
/// all five.
void filter_rows(const Image& image, const PngLayout& layout, std::uint8_t* out) {
    constexpr std::uint8_t up_filter = 2;
    constexpr std::size_t strip_rows = 32;
    const auto height = std::size_t(image.height());
    const std::size_t row_bytes = std::size_t(image.width()) * layout.pixel_bytes;
    run_jobs((height + strip_rows - 1) / strip_rows, [&](std::size_t strip) {
        std::vector<std::uint8_t> above(row_bytes + 1);
        std::vector<std::uint8_t> row(row_bytes + 1);
        const std::size_t first = strip * strip_rows;
        if (first > 0) pack_row(image, first - 1, layout, above.data());
        for (std::size_t y = first; y < std::min(height, first + strip_rows); ++y) {
            pack_row(image, y, layout, row.data());
            std::uint8_t* const line = out + y * (1 + row_bytes);
            line[0] = up_filter;
            std::transform(row.begin(), row.end() - 1, above.begin(), line + 1, std::minus<std::uint8_t>());
            std::swap(row, above);
        }
    });
}

void append_big_endian(std::vector<std::byte>& file, std::uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) file.push_back(std::byte(value >> shift));
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, std::span<const std::byte> data) {
    append_big_endian(file, std::uint32_t(data.size()));
    const std::size_t start = file.size();
    for (const char letter : type) file.push_back(std::byte(letter));
    file.insert(file.end(), data.begin(), data.end());
    append_big_endian(file, libdeflate_crc32(0, file.data() + start, file.size() - start));
}

}  // namespace

std::vector<std::byte> encode_png(const Image& image) {
    const PngLayout layout = choose_layout(image);
    const std::size_t raw_size =
        std::size_t(image.height()) * (1 + std::size_t(image.width()) * layout.pixel_bytes);
    const auto raw = std::make_unique_for_overwrite<std::uint8_t[]>(raw_size);
    filter_rows(image, layout, raw.get());

    constexpr int fastest_level = 1;
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(fastest_level), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), raw_size);
    const auto packed = std::make_unique_for_overwrite<std::byte[]>(room);
    const std::size_t packed_size =
        libdeflate_zlib_compress(compressor.get(), raw.get(), raw_size, packed.get(), room);

    std::vector<std::byte> header;
    append_big_endian(header, std::uint32_t(image.width()));
    append_big_endian(header, std::uint32_t(image.height()));
    // Then the only compression and filter methods that there are, and no interlacing.
    for (const int field : {+layout.bit_depth, +layout.color_type, 0, 0, 0})
        header.push_back(std::byte(field));

    std::vector<std::byte> file;
    file.reserve(packed_size + 64);
    for (const char letter : std::string_view("\x89PNG\r\n\x1A\n")) file.push_back(std::byte(letter));
    append_chunk(file, "IHDR", header);
    append_chunk(file, "IDAT", {packed.get(), packed_size});
    append_chunk(file, "IEND", {});
    return file;
}

void save_png(const Image& image, const std::filesystem::path& file) {
    std::vector<std::byte> bytes;
    try {
        bytes = encode_png(image);
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
    write_file(file, bytes);
}

}  // namespace tessera
