// Triangle set-up: from the corners of 16 triangles to the edge functions and depth planes that the
// rasterizer steps across one tile. docs/triangle-to-pixel.md works through an example.
#pragma once

#include "pipeline/assembly.hpp"

namespace tessera::detail::inline TESSERA_ISA {

// A sample's depth is always the sum of the same three terms, in this order. Floats round differently when a
// sum is split differently, and none of these terms depends on where the tile starts, so neither does the
// picture.

/// The first term: the depth at the centre of a block's first pixel, which is (dx, dy) pixels from the
/// plane's anchor. Those offsets are multiples of 1/256, so floats hold them exactly.
TESSERA_INLINE BlockFloat depth_at_block(BlockFloat dx, BlockFloat dy, BlockFloat at_anchor,
                                         BlockFloat step_x, BlockFloat step_y) {
    return fma(dx, step_x, fma(dy, step_y, at_anchor));
}
/// The second: the change from there to the centre of each of the block's 16 pixels.
TESSERA_INLINE BlockFloat depth_to_pixels(BlockFloat step_x, BlockFloat step_y,
                                          BlockInt column = block_columns(), BlockInt row = block_rows()) {
    return fma(to_float(column), step_x, to_float(row) * step_y);
}
/// The third: the change from a pixel's centre to one of its samples.
TESSERA_INLINE BlockFloat depth_to_sample(SampleOffset sample, BlockFloat step_x, BlockFloat step_y) {
    const glm::vec2 pixels = glm::vec2(sample.x, sample.y) / float{SampleOffset::per_pixel};
    return fma(step_x, pixels.x, step_y * pixels.y);
}

/// Depth over one triangle, or with `Value` an array, over each triangle of a packet.
template <class Value>
struct DepthPlaneOf {
    /// The point that the plane is measured from, in pixels from the centre of the tile's first pixel.
    Value anchor_x, anchor_y;
    Value at_anchor;
    /// The change from one pixel to the next, rightwards and downwards.
    Value step_x, step_y;
    /// The range of the corners' depths, to which every sample's is clamped. Snapping lets a sliver cover
    /// samples that lie just beside it, where its steep plane would give a depth far outside that range.
    Value farthest, nearest;
};

struct DepthPlane : DepthPlaneOf<float> {
    /// At one sample of each pixel of the block that starts `offset` pixels into the tile.
    [[nodiscard]] TESSERA_INLINE BlockFloat over_block(glm::ivec2 offset, int samples, int sample) const {
        const float dx = float(offset.x) - anchor_x;
        const float dy = float(offset.y) - anchor_y;
        BlockFloat depth =
            depth_to_pixels(step_x, step_y) + depth_at_block(dx, dy, at_anchor, step_x, step_y);
        if (samples > 1) depth += depth_to_sample(sample_offset(samples, sample), step_x, step_y);
        return clamp(depth, farthest, nearest);
    }
};

/// One value for each triangle of a packet. Set-up stores all 16 at once, and the rasterizer picks out single
/// ones.
template <class T>
struct alignas(64) PerTriangle : std::array<T, setup_lanes> {};

struct TriangleSetup {
    /// An edge function, which is at least 0 on the triangle's side of the edge and negative on the other.
    /// At the centre of the pixel that lies (dx, dy) whole pixels from the first pixel of `box`'s first
    /// block, it is
    ///
    ///     at_origin + step_x * dx + step_y * dy.
    ///
    /// The top-left rule is already part of `at_origin`.
    struct Edge {
        PerTriangle<std::int32_t> at_origin, step_x, step_y;
        /// No sample of a block has a value that is more than this above the value at the block's first
        /// pixel.
        PerTriangle<std::int32_t> max_rise_in_block;
    };
    /// What to add to the edge functions and the depth at a pixel's centre to get those at one of its
    /// samples.
    struct ToSample {
        std::array<PerTriangle<std::int32_t>, 3> edges;
        PerTriangle<float> depth;
    };
    /// The triangle's bounding box within the tile, in blocks.
    struct Box {
        PerTriangle<std::int32_t> column, row, columns, rows;
    };

    /// Edge i runs from corner i to the next.
    std::array<Edge, 3> edges;
    /// Not filled if a pixel has only one sample, since that lies at its centre.
    std::array<ToSample, max_samples> to_sample;
    Box box;
    DepthPlaneOf<PerTriangle<float>> depth;
    /// The primitive's index in its mesh, with back_facing_bit set if it faces away.
    PerTriangle<std::int32_t> primitive;

    [[nodiscard]] TESSERA_INLINE BlockRect box_of(int i) const {
        return {box.column[i], box.row[i], box.columns[i], box.rows[i]};
    }
    [[nodiscard]] TESSERA_INLINE DepthPlane depth_plane_of(int i) const {
        return {{depth.anchor_x[i], depth.anchor_y[i], depth.at_anchor[i], depth.step_x[i], depth.step_y[i],
                 depth.farthest[i], depth.nearest[i]}};
    }
};

/// Returns a bit for each triangle that is left after culling; the other lanes of `out` hold junk.
/// `mirrored` says that this instance's front faces wind clockwise on the screen.
std::uint32_t set_up_triangles(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                               const TileScissor& scissor, int samples, TriangleSetup& out);

}  // namespace tessera::detail::inline TESSERA_ISA
