// Edge functions and depth planes for a packet of triangles.
#pragma once

#include "pipeline/assembly.hpp"

namespace tessera::detail {

/// Depth over one triangle. It is measured from one of the triangle's own corners and not from the tile,
/// so that a sample gets the same bits however the target is tiled.
struct DepthPlane {
    /// That corner, in pixels from the centre of the tile's first pixel.
    float x, y;
    float at_corner, per_x, per_y;
    /// The corners' range. Snapping lets a sliver cover samples that its plane would put far outside it.
    float farthest, nearest;

    /// At offsets from the corner, which are multiples of 1/256 and so exact.
    [[nodiscard]] TESSERA_INLINE BlockFloat at(BlockFloat dx, BlockFloat dy, SampleOffset sample) const {
        if (sample.x != 0 || sample.y != 0) {
            dx += float(sample.x) / 16;
            dy += float(sample.y) / 16;
        }
        return clamp(fma(dx, per_x, fma(dy, per_y, at_corner)), farthest, nearest);
    }
    /// Over the block whose first pixel is `corner` pixels into the tile.
    [[nodiscard]] TESSERA_INLINE BlockFloat over_block(glm::ivec2 corner, SampleOffset sample) const {
        return at(to_float(block_columns() + corner.x) - x, to_float(block_rows() + corner.y) - y, sample);
    }
};

template <class T>
struct alignas(64) PerTriangle : std::array<T, setup_lanes> {};

struct TriangleSetup {
    /// Edge i covers a pixel centre if first + per_x * dx + per_y * dy >= 0,
    /// counting pixels from the first pixel of the first block. The top-left rule is folded in.
    struct Edge {
        PerTriangle<std::int32_t> first, per_x, per_y;
        /// The 8 low bits that `first` lacks, which samples off the centre need.
        PerTriangle<std::int32_t> remainder;
        /// The most that the function gains between a block's first pixel and any of its samples.
        PerTriangle<std::int32_t> block_gain;
    };

    std::array<Edge, 3> edges;
    /// The blocks of the tile that the triangle may touch.
    PerTriangle<std::int32_t> column, row, columns, rows;
    PerTriangle<float> x, y, at_corner, per_x, per_y, farthest, nearest;
    /// With back_facing_bit.
    PerTriangle<std::int32_t> primitive;

    [[nodiscard]] TESSERA_INLINE DepthPlane plane(int i) const {
        return {x[i], y[i], at_corner[i], per_x[i], per_y[i], farthest[i], nearest[i]};
    }
};

/// Returns a bit for each triangle that is left after culling by facing and area.
std::uint32_t set_up(const TrianglePacket& packet, const Draw& draw, bool mirrored, const DrawWindow& window,
                     int samples, TriangleSetup& out);

}  // namespace tessera::detail
