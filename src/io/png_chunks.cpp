#include "io/png_chunks.hpp"

#include <zlib.h>

namespace tessera {

void append_big_endian(std::vector<std::byte>& file, std::uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) file.push_back(std::byte(value >> shift));
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, std::span<const std::byte> data) {
    append_big_endian(file, std::uint32_t(data.size()));
    const std::size_t start = file.size();
    for (const char letter : type) file.push_back(std::byte(letter));
    file.insert(file.end(), data.begin(), data.end());
    const auto* checked = reinterpret_cast<const Bytef*>(&file[start]);
    append_big_endian(file, std::uint32_t(crc32_z(0, checked, file.size() - start)));
}

std::vector<std::byte> start_png(int width, int height, std::uint8_t bit_depth, std::uint8_t color_type) {
    std::vector<std::byte> header;
    append_big_endian(header, std::uint32_t(width));
    append_big_endian(header, std::uint32_t(height));
    // Then the only compression and filter methods that there are, and no interlacing.
    for (const int field : {+bit_depth, +color_type, 0, 0, 0}) header.push_back(std::byte(field));

    std::vector<std::byte> file;
    for (const char letter : std::string_view("\x89PNG\r\n\x1A\n")) file.push_back(std::byte(letter));
    append_chunk(file, "IHDR", header);
    return file;
}

}  // namespace tessera
