// The steps of triangle set-up that large and small triangles share: snapping, culling, the top-left rule and
// depth planes. Every packet here holds 16 different triangles, one in each lane.
#pragma once

#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A packet's corners in screen space, in subpixels. The difference of two coordinates is below 2^23.
struct SnappedCorners {
    std::array<BlockInt, 3> x, y;

    TESSERA_INLINE explicit SnappedCorners(const TrianglePacket& packet)
        : x{snap(packet.x[0]), snap(packet.x[1]), snap(packet.x[2])},
          y{snap(packet.y[0]), snap(packet.y[1]), snap(packet.y[2])} {}
};

template <class Lanes>
TESSERA_INLINE Lanes least_of(const std::array<Lanes, 3>& corners) {
    return min(min(corners[0], corners[1]), corners[2]);
}
template <class Lanes>
TESSERA_INLINE Lanes greatest_of(const std::array<Lanes, 3>& corners) {
    return max(max(corners[0], corners[1]), corners[2]);
}

/// Returns a * b + c * d if that lies within about 2^30 of zero, and otherwise about 2^30 with the true sign.
///
/// The true sum can need 48 bits, and a lane has 32. So it is worked out twice. In integers the products may
/// overflow, but lane arithmetic wraps around and only loses high bits, so the result is still exact whenever
/// the true sum fits. In floats, with arguments below 2^23, the sum near the limit is off by about 2^22 at
/// most. That is close enough to tell that it fits, or else its sign.
TESSERA_INLINE BlockInt saturating_dot(BlockInt a, BlockInt b, BlockInt c, BlockInt d) {
    constexpr int limit = 1 << 30;
    const BlockInt exact_if_small = a * b + c * d;
    const BlockFloat estimate = fma(to_float(a), to_float(b), to_float(c) * to_float(d));
    // Spreading the sign bit gives 0 or -1. The exclusive or turns those into `limit` or `-limit - 1`.
    const BlockInt sign = as_int(estimate) >> 31;
    const BlockInt saturated = sign ^ limit;
    return select(abs(estimate) < limit, exact_if_small, saturated);
}

/// Twice the area, of which only the sign is used. As y runs downwards, it is positive if the corners
/// run clockwise on the screen.
TESSERA_INLINE BlockInt signed_area(const SnappedCorners& corners) {
    const auto& [x, y] = corners;
    return saturating_dot(x[1] - x[0], y[2] - y[0], x[0] - x[2], y[1] - y[0]);
}

/// Along one axis, the tile's pixels that have a sample from a triangle's least coordinate up to, but not
/// including, its greatest: by the top-left rule, no sample exactly at the greatest is covered. They are
/// counted from the tile's first pixel, and limited to the scissor.
struct PixelRange {
    BlockInt first, last;
    /// False if there is no such pixel. `first` and `last` then mean nothing.
    BlockMask has_samples;

    TESSERA_INLINE PixelRange(const std::array<BlockInt, 3>& coordinates, const SampleGridAxis& grid) {
        const BlockInt first_line = grid.next_line(least_of(coordinates));
        const BlockInt end_line = grid.next_line(greatest_of(coordinates));
        first = grid.pixel_of(first_line);
        last = grid.pixel_of(end_line - 1);
        has_samples = first_line < end_line;
    }
    [[nodiscard]] TESSERA_INLINE BlockInt first_block() const { return block_containing(first); }
    [[nodiscard]] TESSERA_INLINE BlockInt block_count() const {
        return block_containing(last) - first_block() + 1;
    }
};

struct BoundingBox {
    PixelRange columns, rows;
};

/// A packet's triangles on the grid of subpixels, and which of them survive culling.
struct SnappedTriangles {
    SnappedCorners corners;
    BoundingBox box;
    BlockMask counter_clockwise;
    /// The triangles that lines and points were widened into always face the front.
    BlockMask faces_back = false;
    BlockMask kept;

    /// `mirrored` says that this instance's front faces wind clockwise on the screen.
    TESSERA_INLINE SnappedTriangles(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                                    const TileScissor& scissor)
        : corners(packet), box{{corners.x, scissor.columns}, {corners.y, scissor.rows}} {
        const BlockInt area = signed_area(corners);
        counter_clockwise = area < 0;
        kept = BlockMask::first(packet.count) & (area != 0) & box.columns.has_samples & box.rows.has_samples;
        // The depth test rejects what is beyond the far plane, but a bias could lift such a triangle back
        // into view. The geometry stage has already culled the meshlets that are wholly out there, so the
        // remaining triangles must go too, or the picture would depend on how the mesh was cut into meshlets.
        if (draw.state.depth_bias != DepthBias{}) kept &= greatest_of(packet.z) >= 0;

        if (draw.mesh->topology() != Topology::triangles) return;
        faces_back = mirrored ? counter_clockwise : !counter_clockwise;
        if (draw.state.cull == Cull::back) kept &= !faces_back;
        if (draw.state.cull == Cull::front) kept &= faces_back;
    }

    [[nodiscard]] TESSERA_INLINE BlockInt with_facing(BlockInt primitive) const {
        return select(faces_back, primitive | back_facing_bit, primitive);
    }
};

/// The edge from one corner to the next, turned by a right angle to point into the triangle.
struct EdgeSlope {
    BlockInt step_x, step_y;
    /// What the top-left rule adds to the edge function.
    BlockInt bias;

    TESSERA_INLINE EdgeSlope(const SnappedCorners& corners, int from, BlockMask counter_clockwise) {
        const auto& [x, y] = corners;
        const int to = (from + 1) % 3;
        // The winding decides which side is the inner one.
        step_x = select(counter_clockwise, y[to] - y[from], y[from] - y[to]);
        step_y = select(counter_clockwise, x[from] - x[to], x[to] - x[from]);

        // The top-left rule: a sample exactly on an edge is covered only if that is a left edge (the inside
        // is to its right) or a top edge (it is level, with the inside below). On the other edges a bias of
        // -1 turns the 0 into a miss. The edge function is a whole number, so the bias changes the verdict on
        // no other sample.
        const BlockMask is_left = step_x > 0;
        const BlockMask is_top = (step_x == 0) & (step_y > 0);
        bias = select(is_left | is_top, BlockInt(0), BlockInt(-1));
    }
};

/// How depth changes from one pixel to the next.
struct DepthGradient {
    BlockFloat step_x, step_y;

    /// Solves dz = step_x * dx + step_y * dy along the two edges from corner 0, by Cramer's rule. It uses the
    /// corners from before snapping, which would tilt each triangle a little and make coplanar ones disagree.
    TESSERA_INLINE explicit DepthGradient(const TrianglePacket& packet) {
        const auto from_corner_0 = [](const std::array<BlockFloat, 3>& values) {
            return std::array{values[1] - values[0], values[2] - values[0]};
        };
        const auto dx = from_corner_0(packet.x);
        const auto dy = from_corner_0(packet.y);
        const auto dz = from_corner_0(packet.z);
        const BlockFloat inverse_determinant = 1 / fma(dx[0], dy[1], -(dx[1] * dy[0]));
        step_x = fma(dz[0], dy[1], -(dz[1] * dy[0])) * inverse_determinant;
        step_y = fma(dz[1], dx[0], -(dz[0] * dx[1])) * inverse_determinant;

        // A triangle can gain its only area from snapping. Its gradient is then huge or NaN, so it is drawn
        // level. Under this limit, a step times any distance on the screen is still a finite float.
        constexpr float steepest = 1e30f;
        const BlockMask is_usable = abs(step_x) + abs(step_y) < steepest;
        step_x = select(is_usable, step_x, 0);
        step_y = select(is_usable, step_y, 0);
    }
};

/// What the draw's bias adds to every depth of each triangle.
TESSERA_INLINE BlockFloat depth_bias_of(const DepthBias& bias, const DepthGradient& gradient) {
    if (bias == DepthBias{}) return 0;
    const BlockFloat slope = max(abs(gradient.step_x), abs(gradient.step_y));
    const BlockFloat sum = fma(slope, bias.slope, bias.constant);
    const float limit = std::abs(bias.clamp);
    return limit != 0 ? clamp(sum, -limit, limit) : sum;
}

/// Depth is reversed: 1 is the near plane and 0 the far one.
TESSERA_INLINE DepthPlaneOf<BlockFloat> depth_planes_of(const TrianglePacket& packet,
                                                        const DepthBias& draw_bias, glm::ivec2 tile_corner) {
    const DepthGradient gradient(packet);
    const BlockFloat bias = depth_bias_of(draw_bias, gradient);

    // The plane is anchored at the farthest corner, whose depth is the smallest. From a nearer corner, a
    // small depth would be the difference of two large numbers, and would be lost in their rounding.
    const BlockFloat farthest = least_of(packet.z);
    const auto at_farthest = [&](const std::array<BlockFloat, 3>& values) {
        return select(packet.z[0] == farthest, values[0],
                      select(packet.z[1] == farthest, values[1], values[2]));
    };
    const BlockFloat corner_x = at_farthest(packet.x);
    const BlockFloat corner_y = at_farthest(packet.y);
    // The anchor is that corner's snapped position, so that its offset to any pixel is exact in a float.
    // The depth there is found by following the plane over the short way that snapping moved it.
    const BlockFloat anchor_x = to_float(snap(corner_x)) * (1.0f / subpixels);
    const BlockFloat anchor_y = to_float(snap(corner_y)) * (1.0f / subpixels);
    const BlockFloat at_anchor =
        fma(anchor_x - corner_x, gradient.step_x, fma(anchor_y - corner_y, gradient.step_y, farthest));

    const glm::vec2 first_pixel_center = glm::vec2(tile_corner) + 0.5f;
    return {.anchor_x = anchor_x - first_pixel_center.x,
            .anchor_y = anchor_y - first_pixel_center.y,
            .at_anchor = at_anchor + bias,
            .step_x = gradient.step_x,
            .step_y = gradient.step_y,
            .farthest = farthest + bias,
            .nearest = greatest_of(packet.z) + bias};
}

}  // namespace tessera::detail::inline TESSERA_ISA
