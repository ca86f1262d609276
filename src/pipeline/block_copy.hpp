// Moving pixels between a tile's 4 x 4 blocks and the rows of an image.
#pragma once

#include <cstring>

#include <tessera/image/image.hpp>

#include "pipeline/screen.hpp"

namespace tessera::detail {

/// Calls copy(image_bytes, block_offset, byte_count) for each row of the block that lies inside `area`.
template <int PixelBytes, class Copy>
TESSERA_INLINE void for_each_block_row(const ImageView& image, const Rect& area, glm::ivec2 corner,
                                       Copy copy) {
    const Rect whole{corner.x, corner.y, block_size, block_size};
    const Rect part = area.intersect(whole);
    constexpr int row_bytes = block_size * PixelBytes;
    if (part == whole) [[likely]] {
        std::byte* first = image.row<std::byte>(corner.y) + std::ptrdiff_t{corner.x} * PixelBytes;
        const std::ptrdiff_t stride = image.row<std::byte>(1) - image.row<std::byte>(0);
        for (int row = 0; row < block_size; ++row) copy(first + row * stride, row * row_bytes, row_bytes);
    } else if (!part.empty()) {
        for (int y = part.y; y < part.bottom(); ++y) {
            copy(image.row<std::byte>(y) + std::ptrdiff_t{part.x} * PixelBytes,
                 (y - corner.y) * row_bytes + (part.x - corner.x) * PixelBytes, part.width * PixelBytes);
        }
    }
}

template <int PixelBytes>
TESSERA_INLINE void write_block(const void* block, const ImageView& image, const Rect& area,
                                glm::ivec2 corner) {
    for_each_block_row<PixelBytes>(
        image, area, corner, [&](std::byte * row, int offset, int count) __attribute__((always_inline)) {
            std::memcpy(row, static_cast<const std::byte*>(block) + offset, count);
        });
}

template <int PixelBytes>
TESSERA_INLINE void read_block(void* block, const ImageView& image, const Rect& area, glm::ivec2 corner) {
    for_each_block_row<PixelBytes>(
        image, area, corner, [&](const std::byte* row, int offset, int count) __attribute__((always_inline)) {
            std::memcpy(static_cast<std::byte*>(block) + offset, row, count);
        });
}

/// Blocks are written a few bytes to a row at a time, which would otherwise wait for memory at each new line.
inline void prefetch_for_writing(const ImageView& image, const Rect& area) {
    const int pixel_bytes = bytes_per_pixel(image.format);
    for (int y = area.y; y < area.bottom(); ++y) {
        const std::byte* row = image.row<std::byte>(y) + std::ptrdiff_t{area.x} * pixel_bytes;
        for (int offset = 0; offset < area.width * pixel_bytes; offset += 64)
            __builtin_prefetch(row + offset, 1);
    }
}

/// Sets every pixel of `area`.
template <class Pixel>
void fill_area(const ImageView& image, const Rect& area, const Pixel& value) {
    for (int y = area.y; y < area.bottom(); ++y) std::fill_n(image.row<Pixel>(y) + area.x, area.width, value);
}

}  // namespace tessera::detail
