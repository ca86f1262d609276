#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <new>
#include <string_view>

#include <zlib.h>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/write_file.hpp>

#include "io/bytes.hpp"
#include "io/formats.hpp"
#include "io/naming.hpp"
#include "io/parallel.hpp"
#include "io/png_chunks.hpp"
#include "io/text.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

struct PngLayout {
    std::uint8_t bit_depth;
    std::uint8_t color_type;
    std::size_t pixel_bytes;
    /// In filtered colour, runs of one byte are nearly all that repeats, and are found in half the time.
    int zlib_strategy;
};

constexpr PngLayout png_grey16{16, 0, 2, Z_DEFAULT_STRATEGY};
constexpr PngLayout png_rgb{8, 2, 3, Z_RLE};
constexpr PngLayout png_rgba{8, 6, 4, Z_RLE};

/// A caller's pixels need not be aligned.
std::uint32_t word_at(const ConstImageView& image, int x, int y) {
    return load_unaligned<std::uint32_t>(image.row<std::byte>(y) + x * sizeof(std::uint32_t));
}

PngLayout choose_layout(ConstImageView image) {
    check_image(image);
    std::uint32_t in_all = UINT32_MAX;
    std::uint32_t in_any = 0;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            in_all &= word_at(image, x, y);
            in_any |= word_at(image, x, y);
        }
    }
    if (image.format == PixelFormat::srgb8 || image.format == PixelFormat::rgba8)
        return in_all >> 24 == 255 ? png_rgb : png_rgba;
    if (image.format != PixelFormat::r32u)
        throw Error("only srgb8, rgba8 and r32u images can be written as PNG");
    if (in_any > UINT16_MAX) throw Error("a 16-bit PNG cannot hold values over 65535");
    return png_grey16;
}

/// `out` has room for one byte more than the row.
void pack_row(ConstImageView image, std::size_t y, const PngLayout& layout, std::uint8_t* out) {
    for (int x = 0; x < image.width; ++x) {
        const std::uint32_t pixel = word_at(image, x, int(y));
        if (layout.bit_depth == 16) {
            out[0] = std::uint8_t(pixel >> 8);
            out[1] = std::uint8_t(pixel);
        } else {
            std::memcpy(out, &pixel, sizeof pixel);
        }
        out += layout.pixel_bytes;
    }
}

/// Each row as its difference from the one above. On renders that does about as well as the best of all five.
std::vector<std::uint8_t> filter_rows(ConstImageView image, const PngLayout& layout, std::size_t first,
                                      std::size_t end) {
    constexpr std::uint8_t up_filter = 2;
    const std::size_t line_bytes = 1 + std::size_t(image.width) * layout.pixel_bytes;
    std::vector<std::uint8_t> lines((end - first) * line_bytes);
    std::vector<std::uint8_t> above(line_bytes);
    std::vector<std::uint8_t> row(line_bytes);
    if (first > 0) pack_row(image, first - 1, layout, above.data());
    for (std::size_t y = first; y < end; ++y) {
        pack_row(image, y, layout, row.data());
        std::uint8_t* const line = &lines[(y - first) * line_bytes];
        line[0] = up_filter;
        std::transform(row.begin(), row.end() - 1, above.begin(), line + 1, std::minus<std::uint8_t>());
        std::swap(row, above);
    }
    return lines;
}

/// Some rows of the file's one zlib stream. They end on a whole byte, so strips can be joined.
struct PngStrip {
    std::vector<std::byte> chunk;
    /// The length and the checksum of what was compressed.
    std::size_t raw_bytes = 0;
    uLong adler = 0;
};

PngStrip compress_strip(std::vector<std::uint8_t> lines, int strategy, bool is_last) {
    constexpr int without_header = -MAX_WBITS;
    constexpr int memory_level = 8;
    constexpr std::size_t flush_bytes = 8;
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, without_header, memory_level, strategy) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
    const std::size_t room = deflateBound(&stream, lines.size()) + flush_bytes;
    const auto packed = std::make_unique_for_overwrite<std::byte[]>(room);
    stream.next_in = lines.data();
    stream.avail_in = uInt(lines.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.get());
    stream.avail_out = uInt(room);
    deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);

    PngStrip strip{{}, lines.size(), adler32_z(1, lines.data(), lines.size())};
    append_chunk(strip.chunk, "IDAT", {packed.get(), stream.total_out});
    return strip;
}

/// The cuts depend only on the image's shape, and so the bytes do not depend on the threads.
std::vector<PngStrip> compress_strips(ConstImageView image, const PngLayout& layout) {
    constexpr std::size_t strip_bytes = 48 << 10;  // Past 64 KiB, zlib spends time on sliding its window.
    const auto height = std::size_t(image.height);
    const std::size_t rows = strip_bytes / (std::size_t(image.width) * layout.pixel_bytes) + 1;
    std::vector<PngStrip> strips((height + rows - 1) / rows);
    run_jobs(strips.size(), [&](std::size_t index) {
        const std::size_t end = std::min(height, (index + 1) * rows);
        strips[index] = compress_strip(filter_rows(image, layout, index * rows, end), layout.zlib_strategy,
                                       end == height);
    });
    return strips;
}

/// Any other ending is allowed, since temporary names end in anything.
bool names_another_format(const std::filesystem::path& file) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".avif", ".bmp", ".dds", ".eps",  ".exr", ".gif",  ".hdr", ".heic", ".heif", ".ico",
         ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg", ".json", ".jxl", ".ktx",  ".ktx2", ".mp4",
         ".mtl",  ".npy", ".npz", ".pam",  ".pbm", ".pdf",  ".pfm", ".pgm",  ".pnm",  ".ppm",
         ".psd",  ".qoi", ".svg", ".tga",  ".tif", ".tiff", ".txt", ".webm", ".webp"});
    return std::ranges::count(extensions, lowercase(file.extension().string())) > 0 ||
           format_by_extension(file);
}

}  // namespace

std::vector<std::byte> encode_png(ConstImageView image) try {
    const PngLayout layout = choose_layout(image);
    std::vector<std::byte> file = start_png(image.width, image.height, layout.bit_depth, layout.color_type);
    constexpr std::array perceptual_intent{std::byte{0}};
    if (image.format == PixelFormat::srgb8) append_chunk(file, "sRGB", perceptual_intent);
    constexpr std::array zlib_header{std::byte{0x78}, std::byte{0x01}};
    append_chunk(file, "IDAT", zlib_header);
    uLong adler = 1;
    for (const PngStrip& strip : compress_strips(image, layout)) {
        file.insert(file.end(), strip.chunk.begin(), strip.chunk.end());
        adler = adler32_combine(adler, strip.adler, z_off_t(strip.raw_bytes));
    }
    std::vector<std::byte> zlib_trailer;
    append_big_endian(zlib_trailer, std::uint32_t(adler));
    append_chunk(file, "IDAT", zlib_trailer);
    append_chunk(file, "IEND", {});
    return file;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void save_png(ConstImageView image, const std::filesystem::path& file) try {
    if (names_another_format(file)) {
        throw Error(ErrorKind::output,
                    file.string() + ": cannot write a PNG under the extension " + file.extension().string());
    }
    write_file(file, naming(file.string(), [&] { return encode_png(image); }));
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
