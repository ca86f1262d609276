// Every packet here holds 16 different triangles, one in each lane. Start at set_up_triangles, at the end.
//
// Coverage is decided in integers, from corners snapped to subpixels, so it is exact: two triangles that
// share an edge never both cover a sample on it, and never both miss one. Depth is worked out in floats.
#include "pipeline/triangle_setup.hpp"

#include "pipeline/snapped_triangles.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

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
class EdgeFunction : public EdgeSlope {
public:
    TESSERA_INLINE EdgeFunction(const SnappedCorners& corners, int from, BlockMask counter_clockwise,
                                glm::ivec2 tile_corner)
        : EdgeSlope(corners, from, counter_clockwise) {
        const auto& [x, y] = corners;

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
        // The shift turns the offset's sixteenths of a pixel into subpixels. Those are fewer than 2^7 along
        // each axis and the steps are below 2^23, so the sum fits 32 bits.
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
    /// No pixel of the tile is more than 2^6 pixels from it along either axis, and the guard band keeps each
    /// step below 0.72 * 2^23, so the function changes by less than 0.72 * 2^30 on the way there. So where
    /// the edge is so far away that `saturating_dot` gave up at 2^30, the value is wrong, but it keeps the
    /// right sign over the whole tile and does not overflow.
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

/// Stores the three edge functions. Returns which triangles may still cover a sample: one does not if all the
/// samples within its bounding box are outside the same edge. That is the fate of most triangles smaller than
/// a pixel that come this far.
TESSERA_INLINE BlockMask set_up_edges(const SnappedCorners& corners, BlockMask counter_clockwise,
                                      const BoundingBox& box, glm::ivec2 tile_corner, int samples,
                                      TriangleSetup& out) {
    const BlockInt origin_column = first_pixel_of(box.columns.first_block());
    const BlockInt origin_row = first_pixel_of(box.rows.first_block());
    // This is the bitwise or of each edge's greatest value in the box. Only its sign means anything: it is
    // negative if any one of them is.
    BlockInt signs = 0;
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
        signs = signs | (edge.max_in(box) + rise_to_sample);
    }
    return signs > -1;  // The same as >= 0, in one instruction.
}

TESSERA_INLINE void set_up_depth(const TrianglePacket& packet, const DepthBias& draw_bias,
                                 glm::ivec2 tile_corner, int samples, TriangleSetup& out) {
    const DepthPlaneOf<BlockFloat> plane = depth_planes_of(packet, draw_bias, tile_corner);
    plane.anchor_x.store(out.depth.anchor_x.data());
    plane.anchor_y.store(out.depth.anchor_y.data());
    plane.at_anchor.store(out.depth.at_anchor.data());
    plane.step_x.store(out.depth.step_x.data());
    plane.step_y.store(out.depth.step_y.data());
    plane.farthest.store(out.depth.farthest.data());
    plane.nearest.store(out.depth.nearest.data());
    if (samples == 1) return;
    for (int s = 0; s < samples; ++s) {
        depth_to_sample(sample_offset(samples, s), plane.step_x, plane.step_y)
            .store(out.to_sample[s].depth.data());
    }
}

}  // namespace

[[gnu::flatten]] std::uint32_t set_up_triangles(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                                                const TileScissor& scissor, int samples, TriangleSetup& out) {
    const SnappedTriangles triangles(packet, draw, mirrored, scissor);
    const BoundingBox& box = triangles.box;
    BlockMask kept = triangles.kept;
    if (none(kept)) return 0;

    kept &=
        set_up_edges(triangles.corners, triangles.counter_clockwise, box, scissor.tile_corner, samples, out);
    set_up_depth(packet, draw.state.depth_bias, scissor.tile_corner, samples, out);
    box.columns.first_block().store(out.box.column.data());
    box.columns.block_count().store(out.box.columns.data());
    box.rows.first_block().store(out.box.row.data());
    box.rows.block_count().store(out.box.rows.data());
    triangles.with_facing(packet.primitive).store(out.primitive.data());
    return kept.bits();
}

}  // namespace tessera::detail::inline TESSERA_ISA
