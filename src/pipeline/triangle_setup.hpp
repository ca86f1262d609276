// Edge functions and depth planes for a packet of triangles.
#pragma once

#include "pipeline/assembly.hpp"

namespace tessera::detail::inline TESSERA_ISA {

// A sample's depth is the sum of three terms: at its block's first pixel, from there to its own pixel's
// centre, and from there to the sample. None depends on the tile, so neither does the picture.

/// `dx` and `dy` are offsets from one of the triangle's corners, in multiples of 1/256 pixel and so exact.
TESSERA_INLINE BlockFloat depth_at(BlockFloat dx, BlockFloat dy, BlockFloat at_corner, BlockFloat per_x,
                                   BlockFloat per_y) {
    return fma(dx, per_x, fma(dy, per_y, at_corner));
}
TESSERA_INLINE BlockFloat depth_steps(BlockFloat per_x, BlockFloat per_y) {
    return fma(to_float(block_columns()), per_x, to_float(block_rows()) * per_y);
}
TESSERA_INLINE BlockFloat depth_shift(SampleOffset sample, BlockFloat per_x, BlockFloat per_y) {
    return fma(per_x, float(sample.x) / 16, per_y * (float(sample.y) / 16));
}

/// Depth over one triangle.
struct DepthPlane {
    /// One of its corners, in pixels from the centre of the tile's first pixel.
    float x, y;
    float at_corner, per_x, per_y;
    /// The corners' range. Snapping lets a sliver cover samples that its plane would put far outside it.
    float farthest, nearest;

    /// Over the block whose first pixel is `corner` pixels into the tile.
    [[nodiscard]] TESSERA_INLINE BlockFloat over_block(glm::ivec2 corner, int samples, int sample) const {
        BlockFloat depth = depth_steps(per_x, per_y) +
                           depth_at(float(corner.x) - x, float(corner.y) - y, at_corner, per_x, per_y);
        if (samples > 1) depth += depth_shift(sample_offset(samples, sample), per_x, per_y);
        return clamp(depth, farthest, nearest);
    }
};

template <class T>
struct alignas(64) PerTriangle : std::array<T, setup_lanes> {};

struct TriangleSetup {
    /// Edge i covers a pixel centre if first + per_x * dx + per_y * dy >= 0,
    /// counting pixels from the first pixel of the first block. The top-left rule is folded in.
    struct Edge {
        PerTriangle<std::int32_t> first, per_x, per_y;
        /// The most that the function gains between a block's first pixel and any of its samples.
        PerTriangle<std::int32_t> block_gain;
    };

    /// From a pixel's centre to one of its samples.
    struct SampleShift {
        std::array<PerTriangle<std::int32_t>, 3> edges;
        PerTriangle<float> depth;
    };

    std::array<Edge, 3> edges;
    std::array<SampleShift, max_samples> sample_shifts;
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

}  // namespace tessera::detail::inline TESSERA_ISA
