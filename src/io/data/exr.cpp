// An OpenEXR file of scanlines: a header of named attributes, the offset of each block of rows, and the
// blocks. It is written here because the format's own library compresses in parallel only on a global thread
// pool.
#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include <zlib.h>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>

#include "io/parallel.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

constexpr int exr_block_rows = 16;

/// The format is little-endian, as the machine is.
template <class... Numbers>
std::string packed(Numbers... numbers) {
    static_assert(std::endian::native == std::endian::little);
    return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

std::string exr_attribute(const std::string& name, const std::string& type, const std::string& value) {
    return name + '\0' + type + '\0' + packed(int(value.size())) + value;
}

std::string exr_header(ConstImageView image, std::string_view sorted_channels) {
    constexpr int magic_number = 20000630;
    constexpr int version = 2;
    constexpr int uint_type = 0;
    constexpr int float_type = 2;
    constexpr char zip_compression = 3;
    constexpr char top_row_first = 0;
    std::string channels;
    for (const char name : sorted_channels) {
        // After its name and type: no flags, and a value for every column and row.
        channels += packed(name, '\0', image.format == PixelFormat::r32u ? uint_type : float_type, 0, 1, 1);
    }
    const std::string window = packed(0, 0, image.width - 1, image.height - 1);
    return packed(magic_number, version) + exr_attribute("channels", "chlist", channels + '\0') +
           exr_attribute("compression", "compression", packed(zip_compression)) +
           exr_attribute("dataWindow", "box2i", window) + exr_attribute("displayWindow", "box2i", window) +
           exr_attribute("lineOrder", "lineOrder", packed(top_row_first)) +
           exr_attribute("pixelAspectRatio", "float", packed(1.0f)) +
           exr_attribute("screenWindowCenter", "v2f", packed(0.0f, 0.0f)) +
           exr_attribute("screenWindowWidth", "float", packed(1.0f)) + '\0';
}

/// Row by row, and within a row channel by channel.
std::vector<std::uint32_t> exr_block_values(ConstImageView rows, std::string_view channels,
                                            std::string_view sorted_channels) {
    std::vector<std::uint32_t> values(std::size_t(rows.width) * rows.height * channels.size());
    std::uint32_t* out = values.data();
    for (int y = 0; y < rows.height; ++y) {
        if (rows.format != PixelFormat::rgba32f) {
            std::memcpy(std::exchange(out, out + rows.width), rows.row<std::byte>(y), rows.row_bytes());
            continue;
        }
        for (const char name : sorted_channels) {
            const int channel = int(channels.find(name));
            const bool premultiply = channels == "RGBA" && name != 'A';
            for (const glm::vec4& pixel : std::span(rows.row<glm::vec4>(y), rows.width))
                *out++ = std::bit_cast<std::uint32_t>(pixel[channel] * (premultiply ? pixel.a : 1));
        }
    }
    return values;
}

/// The even bytes go before the odd ones, and each is replaced by its difference from the one before.
/// A block that does not shrink is stored as it is.
std::string zip_exr_block(std::span<const std::byte> raw) {
    const std::size_t half = raw.size() / 2;
    std::vector<Bytef> differences(raw.size());
    const auto difference = [&](std::size_t at, std::size_t before) {
        return Bytef(int(raw[at]) - int(raw[before]) + 128);
    };
    differences[0] = Bytef(raw[0]);
    differences[half] = difference(1, raw.size() - 2);
    for (std::size_t i = 1; i < half; ++i) {
        differences[i] = difference(2 * i, 2 * i - 2);
        differences[half + i] = difference(2 * i + 1, 2 * i - 1);
    }
    uLongf size = compressBound(raw.size());
    std::string zipped(size, '\0');
    if (compress2(reinterpret_cast<Bytef*>(zipped.data()), &size, differences.data(), differences.size(),
                  Z_BEST_SPEED) != Z_OK) {
        throw std::bad_alloc();
    }
    if (size >= raw.size()) return {reinterpret_cast<const char*>(raw.data()), raw.size()};
    return zipped.substr(0, size);
}

}  // namespace

std::vector<std::byte> encode_exr(ConstImageView image, std::string_view channels) try {
    check_image(image);
    const bool is_scalar = image.format == PixelFormat::r32f || image.format == PixelFormat::r32u;
    if (!is_scalar && image.format != PixelFormat::rgba32f)
        throw Error("EXR takes rgba32f, r32f and r32u images");
    if (channels.empty() || channels.size() > (is_scalar ? 1U : 4U))
        throw Error("the image does not have the channels \"" + std::string(channels) + '"');
    std::string sorted(channels);  // The format keeps channels in the order of their names.
    std::ranges::sort(sorted);

    std::vector<std::string> blocks((image.height + exr_block_rows - 1) / exr_block_rows);
    run_jobs(blocks.size(), [&](std::size_t index) {
        const int first = int(index) * exr_block_rows;
        const std::vector<std::uint32_t> values = exr_block_values(
            image.rows(first, std::min(exr_block_rows, image.height - first)), channels, sorted);
        const std::string data = zip_exr_block(std::as_bytes(std::span(values)));
        blocks[index] = packed(first, int(data.size())) + data;
    });

    std::string start = exr_header(image, sorted);
    std::uint64_t offset = start.size() + blocks.size() * sizeof offset;
    for (const std::string& block : blocks) start += packed(std::exchange(offset, offset + block.size()));
    std::vector<std::byte> file(offset);
    char* out = std::ranges::copy(start, reinterpret_cast<char*>(file.data())).out;
    for (const std::string& block : blocks) out = std::ranges::copy(block, out).out;
    return file;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
