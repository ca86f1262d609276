// Moving pixels between a tile's 4 x 4 blocks and the rows of an image.
#pragma once

#include <cstring>

#include <tessera/pipeline/pass_setup.hpp>
#include <tessera/simd/detail/streaming.hpp>

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Calls copy(in_image, offset_in_blocks, byte_count) for each run of pixels that one block has in one row of
/// the tile's area, row by row. Blocks are `block_bytes` apart.
template <int PixelBytes, class Copy>
TESSERA_INLINE void for_each_block_row(const ImageView image, const TileShape shape, std::size_t block_bytes,
                                       Copy copy) {
    constexpr int row_bytes = block_size * PixelBytes;
    const int left = (shape.area.x - shape.corner.x) * PixelBytes;
    const int right = left + shape.area.width * PixelBytes;
    for (int y = shape.area.y; y < shape.area.bottom(); ++y) {
        std::byte* row = image.row<std::byte>(y) + std::ptrdiff_t{shape.corner.x} * PixelBytes;
        const int down = y - shape.corner.y;
        std::size_t offset = shape.block_at(left / row_bytes, down / block_size) * block_bytes +
                             std::size_t(down % block_size) * row_bytes;
        int at = left;
        if (const int skipped = left % row_bytes; skipped != 0) {
            copy(row + at, offset + skipped, std::min(row_bytes - skipped, right - at));
            at += row_bytes - skipped;
            offset += block_bytes;
        }
        for (; at + row_bytes <= right; at += row_bytes, offset += block_bytes)
            copy(row + at, offset, row_bytes);
        if (at < right) copy(row + at, offset, right - at);
    }
}

template <int PixelBytes>
void read_blocks(void* blocks, std::size_t block_bytes, const ImageView& image, const TileShape& shape) {
    for_each_block_row<PixelBytes>(image, shape, block_bytes,
                                   [blocks](const std::byte* row, std::size_t offset, int count) {
                                       std::memcpy(static_cast<std::byte*>(blocks) + offset, row, count);
                                   });
}

template <int PixelBytes>
void write_blocks(const void* blocks, std::size_t block_bytes, const ImageView& image,
                  const TileShape& shape) {
    const auto* from = static_cast<const std::byte*>(blocks);
    // An image too large for the workers' caches is written with non-temporal stores, which saves fetching
    // each line before it is overwritten.
    constexpr std::ptrdiff_t cached_bytes = 3 << 20;
    const bool streams = std::ptrdiff_t{image.width} * image.height * PixelBytes > cached_bytes &&
                         simd::can_stream_to(image.row<std::byte>(0)) &&
                         simd::can_stream_to(image.row<std::byte>(1));
    for_each_block_row<PixelBytes>(image, shape, block_bytes,
                                   [=](std::byte* row, std::size_t offset, int count) {
                                       if (streams && count == block_size * PixelBytes)
                                           return simd::stream<block_size * PixelBytes>(from + offset, row);
                                       std::memcpy(row, from + offset, count);
                                   });
    if (streams) simd::finish_streaming();
}

// The functions below copy depths or stencil values, in a buffer that is laid out as `sample_index` says.

/// Reads what a kept target holds. Without samples of its own, all of a pixel's samples get the image's
/// value.
template <class Value>
void read_samples(Value* buffer, const Target& target, const TileShape& shape) {
    const std::size_t block_bytes = sample_index(1, shape.samples, 0) * sizeof(Value);
    if (target.samples != nullptr) {
        for (int sample = 0; sample < shape.samples; ++sample) {
            read_blocks<sizeof(Value)>(buffer + sample_index(0, shape.samples, sample), block_bytes,
                                       target.samples->view(sample), shape);
        }
        return;
    }
    read_blocks<sizeof(Value)>(buffer, block_bytes, target.image, shape);
    for (int block = 0; block < shape.block_count(); ++block) {
        Value* first = buffer + sample_index(block, shape.samples, 0);
        for (int sample = 1; sample < shape.samples; ++sample)
            std::copy_n(first, block_pixels, first + sample * block_pixels);
    }
}

template <class Value>
void write_sample(const Value* buffer, int sample, const ImageView& image, const TileShape& shape) {
    const std::size_t block_bytes = sample_index(1, shape.samples, 0) * sizeof(Value);
    write_blocks<sizeof(Value)>(buffer + sample_index(0, shape.samples, sample), block_bytes, image, shape);
}

template <class Value>
void write_samples(const Value* buffer, MultisampleImage& image, const TileShape& shape) {
    for (int sample = 0; sample < shape.samples; ++sample)
        write_sample(buffer, sample, image.view(sample), shape);
}

/// Sets every pixel of `area`.
template <class Pixel>
void fill_area(const ImageView& image, const Rect& area, const Pixel& value) {
    for (int y = area.y; y < area.bottom(); ++y) std::fill_n(image.row<Pixel>(y) + area.x, area.width, value);
}

}  // namespace tessera::detail::inline TESSERA_ISA
