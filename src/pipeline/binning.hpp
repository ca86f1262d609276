// The geometry stage: culls meshlets and lists the survivors by tile.
// Triangles are never stored. Each tile transforms its own meshlets, nearest first, and skips the hidden
// ones.
#pragma once

#include <cstdint>
#include <vector>

#include <tessera/pipeline/pass.hpp>

#include "pipeline/buffer.hpp"
#include "pipeline/screen.hpp"

namespace tessera::detail {

/// One meshlet of one instance.
struct BinnedMeshlet {
    std::uint32_t draw;
    std::uint32_t instance;
    std::uint32_t meshlet;
    /// No part of it is closer than this.
    float nearest;
    /// The pixels it may touch, in the target; right and bottom are exclusive.
    std::int16_t left, top, right, bottom;
    /// The previous entry of the same bin, or -1.
    std::int32_t previous;
    /// Whether front faces wind clockwise on screen.
    bool mirrored;

    [[nodiscard]] Rect rect() const { return {left, top, right - left, bottom - top}; }
};

/// A grid of square bins over the target.
struct BinGrid {
    int shift = 0;
    int columns = 0;
    int rows = 0;

    BinGrid() = default;
    explicit BinGrid(const Pass& pass);
    [[nodiscard]] int count() const { return columns * rows; }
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
    void add(BinnedMeshlet meshlet);

    [[nodiscard]] std::uint32_t count_in(int bin) const { return heads_[bin].count; }
    /// Appends the bin's meshlets that touch `area`.
    void collect(int bin, const Rect& area, Buffer<BinnedMeshlet>& out) const;

private:
    struct Head {
        std::int32_t last = -1;
        std::uint32_t count = 0;
    };

    BinGrid grid_;
    std::vector<Head> heads_;
    Buffer<BinnedMeshlet> entries_;
};

}  // namespace tessera::detail
