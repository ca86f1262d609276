// Every packet here holds 16 different triangles, one in each lane. Start at set_up_triangles, at the end.
//
// Coverage is decided in integers, from corners snapped to subpixels, so it is exact: two triangles that
// share an edge never both cover a sample on it, and never both miss one. Depth is worked out in floats.
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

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
/// overflow, but overflow only loses high bits, so the result is still exact whenever the true sum is small.
/// In floats the sum is only approximate, but close enough to tell whether it is small, and if not, its sign.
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

/// Along one axis, the tile's pixels that have a sample between a triangle's least and greatest coordinate.
/// They are counted from the tile's first pixel, and limited to the scissor.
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

/// One edge's function over one tile.
///
/// For an edge that starts at the corner (x0, y0), with all coordinates in subpixels, the full function is
///
///     E(x, y) = step_x * (x - x0) + step_y * (y - y0) + bias,
///
/// where (step_x, step_y) is the edge turned by a right angle to point into the triangle. A sample is on the
/// inner side if E >= 0. This class holds floor(E / 256) instead, which needs 8 bits fewer and loses nothing:
/// it is negative exactly where E is, and since a pixel is 256 subpixels wide, a step of one pixel changes it
/// by exactly step_x or step_y.
class EdgeFunction {
public:
    BlockInt step_x, step_y;

    TESSERA_INLINE EdgeFunction(const SnappedCorners& corners, int from, BlockMask counter_clockwise,
                                glm::ivec2 tile_corner) {
        const auto& [x, y] = corners;
        const int to = (from + 1) % 3;
        // The winding decides which side is the inner one.
        step_x = select(counter_clockwise, y[to] - y[from], y[from] - y[to]);
        step_y = select(counter_clockwise, x[from] - x[to], x[to] - x[from]);

        // The top-left rule: a sample exactly on an edge is covered only if that is a left edge (the inside
        // is to its right) or a top edge (it is level, with the inside below). On the other edges a bias of
        // -1 turns the 0 into a miss. E is a whole number, so the bias changes the verdict on no other
        // sample.
        const BlockMask is_left = step_x > 0;
        const BlockMask is_top = (step_x == 0) & (step_y > 0);
        const BlockInt bias = select(is_left | is_top, BlockInt(0), BlockInt(-1));

        // E is evaluated in full only once, at the centre of the reference pixel. The offset from the corner
        // to there is split into whole pixels and a fraction, so that E = 256 * from_pixels + from_fractions.
        // The steps are below 2^23 and the fractions at most 2^7, so `from_fractions` fits 32 bits.
        const glm::ivec2 reference_center = (tile_corner + reference_pixel) * subpixels + subpixels / 2;
        const SplitOffset dx(x[from], reference_center.x);
        const SplitOffset dy(y[from], reference_center.y);
        const BlockInt from_pixels = saturating_dot(step_x, dx.pixels, step_y, dy.pixels);
        const BlockInt from_fractions = step_x * dx.fraction + step_y * dy.fraction + bias;
        at_reference_ = from_pixels + (from_fractions >> subpixel_bits);
        remainder_ = from_fractions & (subpixels - 1);
    }

    /// The value at the centre of a pixel, which is counted from the tile's first.
    [[nodiscard]] TESSERA_INLINE BlockInt at_pixel(BlockInt column, BlockInt row) const {
        return at_reference_ + step_x * (column - reference_pixel) + step_y * (row - reference_pixel);
    }

    /// The exact change from the centre of any pixel to one of its samples. A sample is a fraction of a pixel
    /// away, so this goes back to E's own scale, where the remainder counts, and divides by 256 again.
    [[nodiscard]] TESSERA_INLINE BlockInt to_sample(SampleOffset offset) const {
        // The shift turns the offset's sixteenths of a pixel into subpixels.
        const BlockInt change = (step_x * offset.x + step_y * offset.y)
                                << (subpixel_bits - SampleOffset::bits);
        return (remainder_ + change) >> subpixel_bits;
    }

    /// A bound on `to_sample`: no sample is more than half a pixel from the centre along either axis,
    /// and the remainder adds at most 1.
    [[nodiscard]] TESSERA_INLINE BlockInt max_rise_to_sample() const {
        return ((abs(step_x) + abs(step_y)) >> 1) + 1;
    }

    /// The greatest change from a block's first pixel to another of its pixels: three steps along each axis
    /// on which the function rises.
    [[nodiscard]] TESSERA_INLINE BlockInt max_rise_to_pixel() const {
        return (max(step_x, 0) + max(step_y, 0)) * (block_size - 1);
    }

    /// The greatest value at any pixel centre in the box. It is at the corner towards which the function
    /// rises.
    [[nodiscard]] TESSERA_INLINE BlockInt max_in(const BoundingBox& box) const {
        const BlockInt column = select(step_x > 0, box.columns.last, box.columns.first);
        const BlockInt row = select(step_y > 0, box.rows.last, box.rows.first);
        return at_pixel(column, row);
    }

private:
    /// The column and row of the reference pixel: the middle of the largest tile, whatever this tile's size.
    /// No pixel of the tile is more than 2^6 steps from it along each axis, and those add up to less than
    /// 2^30. So where the edge is so far away that `saturating_dot` gave up at 2^30, the value is wrong, but
    /// it keeps the right sign over the whole tile and does not overflow.
    static constexpr int reference_pixel = max_tile_size / 2;

    /// The offset from one coordinate to another, in subpixels, as 256 * pixels + fraction.
    /// `pixels` is rounded to the nearest, so that `fraction` is from -128 to 127.
    struct SplitOffset {
        BlockInt pixels, fraction;

        TESSERA_INLINE SplitOffset(BlockInt from, int to) {
            const BlockInt plus_half = (to + subpixels / 2) - from;
            pixels = plus_half >> subpixel_bits;
            fraction = (plus_half & (subpixels - 1)) - subpixels / 2;
        }
    };

    /// floor(E / 256) at the reference pixel's centre.
    BlockInt at_reference_;
    /// What that division dropped, from 0 to 255. It is the same at every pixel's centre.
    BlockInt remainder_;
};

/// Stores the three edge functions. Returns which triangles may still cover a sample: one does not if its
/// whole bounding box is outside one edge. That is the fate of most triangles smaller than a pixel that come
/// this far.
TESSERA_INLINE BlockMask set_up_edges(const SnappedCorners& corners, BlockMask counter_clockwise,
                                      const BoundingBox& box, glm::ivec2 tile_corner, int samples,
                                      TriangleSetup& out) {
    const BlockInt origin_column = first_pixel_of(box.columns.first_block());
    const BlockInt origin_row = first_pixel_of(box.rows.first_block());
    // A bitwise or of several values is negative if any one of them is.
    BlockInt maxima = 0;
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
        const EdgeFunction edge(corners, e, counter_clockwise, tile_corner);
        edge.at_pixel(origin_column, origin_row).store(out.edges[e].at_origin.data());
        edge.step_x.store(out.edges[e].step_x.data());
        edge.step_y.store(out.edges[e].step_y.data());

        BlockInt rise_to_sample = 0;
        if (samples > 1) {
            for (int s = 0; s < samples; ++s)
                edge.to_sample(sample_offset(samples, s)).store(out.to_sample[s].edges[e].data());
            rise_to_sample = edge.max_rise_to_sample();
        }
        (edge.max_rise_to_pixel() + rise_to_sample).store(out.edges[e].max_rise_in_block.data());
        maxima = maxima | (edge.max_in(box) + rise_to_sample);
    }
    return maxima > -1;
}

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
        // level.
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

/// Stores the depth plane. Depth is reversed: 1 is the near plane and 0 the far one.
TESSERA_INLINE void set_up_depth(const TrianglePacket& packet, const DepthBias& draw_bias,
                                 glm::ivec2 tile_corner, int samples, TriangleSetup& out) {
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
    (anchor_x - first_pixel_center.x).store(out.depth.anchor_x.data());
    (anchor_y - first_pixel_center.y).store(out.depth.anchor_y.data());
    (at_anchor + bias).store(out.depth.at_anchor.data());
    gradient.step_x.store(out.depth.step_x.data());
    gradient.step_y.store(out.depth.step_y.data());
    (farthest + bias).store(out.depth.farthest.data());
    (greatest_of(packet.z) + bias).store(out.depth.nearest.data());
    if (samples == 1) return;
    for (int s = 0; s < samples; ++s) {
        depth_to_sample(sample_offset(samples, s), gradient.step_x, gradient.step_y)
            .store(out.to_sample[s].depth.data());
    }
}

}  // namespace

[[gnu::flatten]] std::uint32_t set_up_triangles(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                                                const TileScissor& scissor, int samples, TriangleSetup& out) {
    const SnappedCorners corners(packet);
    const BlockInt area = signed_area(corners);
    const BlockMask counter_clockwise = area < 0;
    const BoundingBox box{{corners.x, scissor.columns}, {corners.y, scissor.rows}};

    BlockMask kept = BlockMask::first(packet.count);
    kept &= area != 0;
    kept &= box.columns.has_samples & box.rows.has_samples;
    // The depth test rejects what is beyond the far plane, but a bias could lift such a triangle back into
    // view. It would then show or not by whether the geometry stage had culled its meshlet, so it always
    // goes.
    if (draw.state.depth_bias != DepthBias{}) kept &= greatest_of(packet.z) >= 0;

    // The triangles that lines and points were widened into always face the front.
    BlockMask faces_back = false;
    if (draw.mesh->topology() == Topology::triangles) {
        faces_back = mirrored ? counter_clockwise : !counter_clockwise;
        if (draw.state.cull == Cull::back) kept &= !faces_back;
        if (draw.state.cull == Cull::front) kept &= faces_back;
    }
    if (none(kept)) return 0;

    kept &= set_up_edges(corners, counter_clockwise, box, scissor.tile_corner, samples, out);
    set_up_depth(packet, draw.state.depth_bias, scissor.tile_corner, samples, out);
    box.columns.first_block().store(out.box.column.data());
    box.columns.block_count().store(out.box.columns.data());
    box.rows.first_block().store(out.box.row.data());
    box.rows.block_count().store(out.box.rows.data());
    select(faces_back, packet.primitive | back_facing_bit, packet.primitive).store(out.primitive.data());
    return kept.bits();
}

}  // namespace tessera::detail::inline TESSERA_ISA
