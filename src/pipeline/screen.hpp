// The units that rasterization works in. docs/triangle-to-pixel.md draws them and defines the terms.
#pragma once

#include <array>
#include <cstdint>

#include <tessera/pipeline/draw_state.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

// Screen space is measured in pixels from the centre of the target, with x to the right and y downwards.
// Pixel corners have whole coordinates, so pixel centres end in .5.

/// Coverage is decided in fixed point: each vertex snaps to the nearest subpixel, 1/256 of a pixel.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

/// Triangles are clipped only where they reach more than this many pixels from the target's centre. Lines and
/// points are then widened by up to half of max_thickness. Together, the two limits keep the difference of
/// any two snapped coordinates below 2^23, on which the 32-bit edge functions in triangle_setup.cpp rely.
inline constexpr float guard_band = 11264;
inline constexpr float max_thickness = 1024;

/// A tile is the square of pixels that one worker draws at a time, in memory that stays in its cache.
inline constexpr int max_tile_size = 128;

/// A tile is stored as blocks of 4 x 4 pixels, row by row. A block is tested at once, with a pixel in each
/// lane.
inline constexpr int block_size_bits = 2;
inline constexpr int block_size = 1 << block_size_bits;
inline constexpr int block_pixels = block_size * block_size;
inline constexpr int max_blocks_across = max_tile_size / block_size;
inline constexpr int max_tile_blocks = max_blocks_across * max_blocks_across;

/// Packets of 16 lanes, on every instruction set. Set-up uses them too, with a triangle in each lane.
using BlockFloat = simd::FloatN<block_pixels>;
using BlockInt = simd::IntN<block_pixels>;
using BlockMask = simd::MaskN<block_pixels>;

/// The column or row of blocks that holds a column or row of pixels.
template <class Ints>
TESSERA_INLINE Ints block_containing(Ints pixel) {
    return pixel >> block_size_bits;
}
/// The first column or row of pixels in a column or row of blocks.
template <class Ints>
TESSERA_INLINE Ints first_pixel_of(Ints block) {
    return block << block_size_bits;
}

/// Each lane's column and row within a block, from 0 to 3.
TESSERA_INLINE BlockInt block_columns() { return BlockInt::iota() & (block_size - 1); }
TESSERA_INLINE BlockInt block_rows() { return BlockInt::iota() >> block_size_bits; }

inline constexpr int max_samples = 8;
/// A block's coverage: for each sample, a bit for each of the 16 pixels.
using SampleMasks = std::array<std::uint16_t, max_samples>;
inline constexpr std::uint16_t whole_block = 0xffff;

/// Where a sample lies, in sixteenths of a pixel from the pixel's centre.
struct SampleOffset {
    static constexpr int bits = 4;
    static constexpr int per_pixel = 1 << bits;

    int x, y;
};

/// Vulkan's standard patterns. No two samples of a pattern share a row or a column.
constexpr SampleOffset sample_offset(int samples, int index) {
    constexpr std::array<SampleOffset, 4> four = {{{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}};
    constexpr std::array<SampleOffset, 8> eight = {
        {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}};
    if (samples == 1) return {0, 0};
    return samples == 4 ? four[index] : eight[index];
}

/// How far a pixel's outermost samples lie from its edges, in pixels.
constexpr float sample_inset(int samples) { return 0.5f / float(samples); }

/// Calls use.template operator()<Samples>(), so that loops over a pixel's samples can be unrolled.
template <class Use>
TESSERA_INLINE void with_sample_count(int samples, Use use) {
    switch (samples) {
        case 1: return use.template operator()<1>();
        case 4: return use.template operator()<4>();
        default: return use.template operator()<8>();
    }
}

/// Per-sample buffers hold one block after another, and within a block one sample after another.
/// This is the index at which the 16 values of one sample of one block start.
constexpr std::ptrdiff_t sample_index(int block, int samples, int sample) {
    return std::ptrdiff_t{block * samples + sample} * block_pixels;
}

/// A rectangle of a tile's blocks.
struct BlockRect {
    int column, row;
    int columns, rows;
};

/// Where a tile lies, and how its blocks are numbered.
struct TileShape {
    /// The top-left pixel of block 0, counted from the target's top-left corner.
    glm::ivec2 corner{0};
    /// A row has 2^row_shift blocks.
    int row_shift = 0;
    int samples = 1;
    /// The tile's pixels that belong to the pass, also counted from the target's corner.
    Rect area;

    [[nodiscard]] int block_count() const {
        const int rows = (area.bottom() - corner.y + block_size - 1) / block_size;
        return rows << row_shift;
    }
    [[nodiscard]] int block_at(int column, int row) const { return (row << row_shift) + column; }
    /// A block's top-left pixel, counted from the tile's.
    [[nodiscard]] glm::ivec2 offset_of(int block) const {
        const int column = block & ((1 << row_shift) - 1);
        const int row = block >> row_shift;
        return glm::ivec2(column, row) * block_size;
    }
    /// The blocks that hold any of `pixels`, a rectangle of the target that must overlap `area`.
    [[nodiscard]] BlockRect blocks_under(const Rect& pixels) const {
        const Rect inside = pixels.intersect(area);
        const glm::ivec2 first = block_containing(glm::ivec2(inside.x, inside.y) - corner);
        const glm::ivec2 last = block_containing(glm::ivec2(inside.right(), inside.bottom()) - 1 - corner);
        return {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
    }
    /// Calls visit(column, row, a bit for each of the block's pixels in the rectangle) for the blocks under a
    /// rectangle within `area`, as long as it returns true. Returns whether it always did.
    template <class Visit>
    TESSERA_INLINE bool for_each_block(const Rect& pixels, Visit visit) const {
        constexpr int last_in_block = block_size - 1;
        constexpr std::uint32_t one_row = 0xf;
        constexpr std::uint32_t one_column = 0x1111;
        const glm::ivec2 first = glm::ivec2(pixels.x, pixels.y) - corner;
        const glm::ivec2 last = first + glm::ivec2(pixels.width, pixels.height) - 1;
        const glm::ivec2 before = first & last_in_block;
        const glm::ivec2 after = ~last & last_in_block;
        const std::uint32_t in_first_column = (one_row << before.x & one_row) * one_column;
        const std::uint32_t in_last_column = (one_row >> after.x) * one_column;
        const std::uint32_t in_last_row = whole_block >> block_size * after.y;
        std::uint32_t in_row = whole_block << block_size * before.y & whole_block;
        for (int row = block_containing(first.y); row <= block_containing(last.y);
             ++row, in_row = whole_block) {
            in_row &= row == block_containing(last.y) ? in_last_row : whole_block;
            std::uint32_t in_block = in_row & in_first_column;
            for (int column = block_containing(first.x); column < block_containing(last.x);
                 ++column, in_block = in_row) {
                if (!visit(column, row, in_block)) return false;
            }
            if (!visit(block_containing(last.x), row, in_block & in_last_column)) return false;
        }
        return true;
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
