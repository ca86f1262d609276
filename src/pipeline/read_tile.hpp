// The tile stage's side of PassSetup::depth_reads.
//
// A read only asks whether a texel is closer than its own depth. So the tile starts with that depth in the
// texels that are read, and with an infinitely close one in the rest, and whatever can change no answer
// counts as hidden.
#pragma once

#include "pipeline/binning.hpp"
#include "pipeline/depth_tile.hpp"
#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The reads that fall in one tile. Pixels are counted from the tile's first.
class ReadTile {
public:
    /// Keeps the reads that touch the tile, and starts its depth buffer from them.
    void begin(const TileShape& shape, std::span<const DepthRead> reads, int size, const ImageView& image,
               DepthTile& depth);
    /// Writes the blocks that are read, and no others.
    void store(const DepthTile& depth, const ImageView& image) const;

    /// As DepthTile::hides, but it looks only at blocks that are read.
    [[nodiscard]] bool hides(const DepthTile& depth, const BlockRect& blocks, float nearest) const;

    /// Picks the reads that may find the meshlet in front of them, for `meet_boxes`. False if there are none.
    bool narrow_to(const BinnedMeshlet& meshlet);
    /// Whether one of those may find something in a box that comes no closer than `nearest`. `first` and
    /// `end` are pack_halves(column, row).
    [[nodiscard]] TESSERA_INLINE BlockMask meet_boxes(BlockInt first, BlockInt end,
                                                      BlockFloat nearest) const {
        // With more reads than this, nearly every triangle meets one, so testing is not worth its time.
        constexpr std::size_t most_to_try = 96;
        if (narrowed_.boxes.size() > most_to_try) return true;
        const BlockInt box = box_word(first, end);
        BlockMask met = false;
        for (std::size_t i = 0; i < narrowed_.boxes.size(); ++i)
            met |= overlap(box, narrowed_.boxes[i]) & (nearest >= narrowed_.depths[i]);
        return met;
    }

    /// For each row of blocks, a bit for each column whose block is read.
    [[nodiscard]] const std::uint32_t* block_rows() const { return block_rows_.data(); }

private:
    // Two boxes overlap if each starts before the other ends, on both axes. To make those four comparisons
    // with one addition, a box becomes four bytes from 0 to 127. Each byte of a triangle's word plus the same
    // byte of a read's stays below 128 exactly if one of the comparisons holds.
    static constexpr int both_halves = pack_halves(1, 1);
    template <class Ints>
    TESSERA_INLINE static Ints box_word(Ints first, Ints end) {
        return first | (max_tile_size * both_halves - end) << 8;
    }
    static std::int32_t read_word(std::int32_t first, std::int32_t end) {
        return (max_tile_size * both_halves - end) | first << 8;
    }
    TESSERA_INLINE static BlockMask overlap(BlockInt box, BlockInt read) {
        return ((box + read) & std::int32_t(0x80808080U)) == 0;
    }

    struct Reads {
        Buffer<std::int32_t> boxes;
        Buffer<float> depths;
    };

    /// `pixels` is counted from the target's corner, and lies in the tile.
    [[nodiscard]] std::pair<std::int32_t, std::int32_t> first_and_end(const Rect& pixels) const;

    TileShape shape_;
    Reads all_, narrowed_;
    /// With room to load a whole packet from any row.
    std::array<std::uint32_t, max_blocks_across + block_pixels> block_rows_{};
};

}  // namespace tessera::detail::inline TESSERA_ISA
