// The geometry stage: culls meshlets and lists the survivors by tile.
// Triangles are never stored. Each tile transforms its own meshlets, nearest first,
// and skips the hidden ones.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <tessera/pipeline/pass.hpp>

#include "pipeline/buffer.hpp"
#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// One meshlet of one instance.
struct BinnedMeshlet {
    std::uint32_t draw;
    std::uint32_t instance;
    std::uint32_t meshlet;
    /// No part of it is closer than this.
    float nearest;
    /// The pixels it may touch, in the target; right and bottom are exclusive.
    std::int16_t left, top, right, bottom;
    /// Whether front faces wind clockwise on screen.
    bool mirrored;

    [[nodiscard]] Rect rect() const { return {left, top, right - left, bottom - top}; }
    /// Whether it is so small that most pixels of the blocks under it lie outside it. Its occlusion test then
    /// reads just its own pixels.
    [[nodiscard]] bool is_tiny() const { return (right - left) + (bottom - top) <= 4 * block_size; }
    [[nodiscard]] bool touches(const Rect& area) const {
        return std::max<int>(left, area.x) < std::min<int>(right, area.right()) &&
               std::max<int>(top, area.y) < std::min<int>(bottom, area.bottom());
    }
};

/// A grid of square bins over the target.
struct BinGrid {
    int shift = 0;
    int columns = 0;
    int rows = 0;

    BinGrid() = default;
    BinGrid(const Pass& pass, int workers);
    [[nodiscard]] int count() const { return columns * rows; }
    /// Calls visit(bin) for each bin under a rectangle of the target.
    template <class Visit>
    TESSERA_INLINE void for_each_bin(const Rect& pixels, Visit visit) const {
        for (int row = pixels.y >> shift; row <= (pixels.bottom() - 1) >> shift; ++row) {
            for (int column = pixels.x >> shift; column <= (pixels.right() - 1) >> shift; ++column)
                visit(row * columns + column);
        }
    }
};

/// The bins that one worker fills.
class Bins {
public:
    /// A big mesh is culled in pieces of this many meshlets, so that workers can share it.
    static constexpr std::size_t meshlets_per_piece = 128;

    void reset(const BinGrid& grid);
    /// Culls one piece of one instance, against `area` and by facing, and lists what is left.
    void add_piece(const Pass& pass, const Rect& area, std::uint32_t draw, std::uint32_t instance,
                   std::size_t piece);
    TESSERA_INLINE void add(const BinnedMeshlet& meshlet) {
        grid_.for_each_bin(
            meshlet.rect(), [&](int bin) __attribute__((always_inline)) {
                Head& head = heads_[bin];
                const std::uint32_t place = head.count++ % Chunk::size;
                if (place == 0) {
                    chunks_.room_for(1)->previous = head.last_chunk;
                    head.last_chunk = std::uint32_t(chunks_.size());
                    chunks_.keep(1);
                }
                chunks_[head.last_chunk].entries[place] = meshlet;
            });
    }

    [[nodiscard]] std::uint32_t count_in(int bin) const { return heads_[bin].count; }
    /// Appends the bin's meshlets that touch `area`.
    void collect(int bin, const Rect& area, Buffer<BinnedMeshlet>& out) const;

private:
    /// A bin is a linked list of chunks. In a list of single entries, the reader would meet a cache miss at
    /// each.
    struct alignas(64) Chunk {
        static constexpr std::uint32_t size = 9;
        std::array<BinnedMeshlet, size> entries;
        /// The bin's previous chunk, which is full.
        std::uint32_t previous;
    };
    struct Head {
        std::uint32_t last_chunk = 0;
        std::uint32_t count = 0;
    };

    BinGrid grid_;
    std::vector<Head> heads_;
    Buffer<Chunk> chunks_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
