// The units that rasterization works in.
#pragma once

#include <array>
#include <cstdint>

#include <tessera/pipeline/draw_state.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Vertices snap to 1/256 of a pixel.
inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;

/// Triangles are clipped to this many pixels from the target's centre, and lines and points are widened
/// by up to half of max_thickness after that. Within those limits, edge functions over a tile fit 32 bits.
inline constexpr float guard_band = 11264;
inline constexpr float max_thickness = 1024;

/// A tile is what one worker draws at a time, in memory that stays in its cache.
inline constexpr int max_tile_size = 128;

/// Tiles are stored as blocks of 4 x 4 pixels, row by row, and a block is tested as one packet.
inline constexpr int block_size = 4;
inline constexpr int block_pixels = block_size * block_size;
inline constexpr int max_tile_blocks = max_tile_size * max_tile_size / block_pixels;
using BlockFloat = simd::FloatN<block_pixels>;
using BlockInt = simd::IntN<block_pixels>;
using BlockMask = simd::MaskN<block_pixels>;

TESSERA_INLINE BlockInt block_columns() { return BlockInt::iota() & (block_size - 1); }
TESSERA_INLINE BlockInt block_rows() { return BlockInt::iota() >> 2; }

inline constexpr int max_samples = 8;
/// For each sample, a bit for each pixel of a block.
using SampleMasks = std::array<std::uint16_t, max_samples>;
inline constexpr std::uint16_t whole_block = 0xffff;

/// In sixteenths of a pixel from its centre. No two samples of a pattern share a row or a column.
struct SampleOffset {
    int x, y;
};

constexpr SampleOffset sample_offset(int samples, int index) {
    constexpr std::array<SampleOffset, 4> four = {{{-2, -6}, {6, -2}, {-6, 2}, {2, 6}}};
    constexpr std::array<SampleOffset, 8> eight = {
        {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}}};
    return samples == 1 ? SampleOffset{0, 0} : samples == 4 ? four[index] : eight[index];
}

/// Where a tile lies, and how its blocks are numbered.
struct TileShape {
    /// The top-left pixel of block 0, in the target.
    glm::ivec2 corner{0};
    /// A row has 2^row_shift blocks.
    int row_shift = 0;
    int samples = 1;
    /// The pixels that belong to the pass, in the target.
    Rect area;

    [[nodiscard]] int block_count() const {
        return (area.bottom() - corner.y + block_size - 1) / block_size << row_shift;
    }
    [[nodiscard]] int block_at(int column, int row) const { return (row << row_shift) + column; }
    [[nodiscard]] glm::ivec2 corner_of(int block) const {
        return corner + glm::ivec2(block & ((1 << row_shift) - 1), block >> row_shift) * block_size;
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
