#include "pipeline/small_triangles.hpp"

#include "pipeline/snapped_triangles.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A box may be small only because the scissor cuts it. Below this width plus height, in subpixels, the whole
/// triangle is small enough for its edge functions to fit 32 bits as they are.
constexpr int max_small_extent = 1 << 14;

/// Tests the Size x Size pixels from the first of each box. Bit 4 * row + column is set for those that are
/// covered.
template <int Size>
TESSERA_INLINE BlockInt cover_square(const SnappedTriangles& triangles, glm::ivec2 tile_corner) {
    const glm::ivec2 first_center = tile_corner * subpixels + subpixels / 2;
    const BlockInt x = (triangles.box.columns.first << subpixel_bits) + first_center.x;
    const BlockInt y = (triangles.box.rows.first << subpixel_bits) + first_center.y;
    std::array<BlockInt, 3> row_start, to_next_column, to_next_row;
#pragma GCC unroll 3
    for (int e = 0; e < 3; ++e) {
        const EdgeSlope edge(triangles.corners, e, triangles.counter_clockwise);
        row_start[e] = edge.step_x * (x - triangles.corners.x[e]) +
                       edge.step_y * (y - triangles.corners.y[e]) + edge.bias;
        to_next_column[e] = edge.step_x << subpixel_bits;
        to_next_row[e] = edge.step_y << subpixel_bits;
    }
    const auto advance = [](std::array<BlockInt, 3>& edges, const std::array<BlockInt, 3>& steps) {
        edges = {edges[0] + steps[0], edges[1] + steps[1], edges[2] + steps[2]};
    };

    BlockInt covered = 0;
#pragma GCC unroll 4
    for (int row = 0; row < Size; ++row) {
        std::array<BlockInt, 3> edges = row_start;
#pragma GCC unroll 4
        for (int column = 0; column < Size; ++column) {
            const BlockMask is_inside = (edges[0] | edges[1] | edges[2]) > -1;
            covered = select(is_inside, covered | 1 << (small_box_size * row + column), covered);
            advance(edges, to_next_column);
        }
        advance(row_start, to_next_row);
    }
    return covered;
}

/// The bits of `cover_square` up to a last column and row, each from 0 to 3.
TESSERA_INLINE BlockInt square_up_to(BlockInt column, BlockInt row) {
    constexpr int last = small_box_size - 1;
    const BlockInt in_one_row = BlockInt(0xf) >> ((last - column) & last);
    const BlockInt in_rows = BlockInt(0xffff) >> (((last - row) & last) * small_box_size);
    return (in_one_row * 0x1111) & in_rows;
}

/// The position of the only bit that is set, which is the exponent of that number as a float.
TESSERA_INLINE BlockInt position_of_bit(BlockInt bit) {
    constexpr int mantissa_bits = 23;
    constexpr int exponent_bias = 127;
    return (as_int(to_float(bit)) >> mantissa_bits) - exponent_bias;
}

/// Each round takes one covered sample from every triangle that has any left.
TESSERA_INLINE void list_samples(BlockInt covered, const BoundingBox& box,
                                 const DepthPlaneOf<BlockFloat>& plane, int row_shift, SampleList& out) {
    const BlockInt first_slot = BlockInt::iota() * SampleList::slots_per_triangle -
                                box.columns.first_block() - (box.rows.first_block() << 1);
    int count = 0;
    for (std::uint32_t lanes = out.triangles; lanes != 0; lanes = (covered > 0).bits()) {
        const BlockInt lowest = covered & -covered;
        covered = covered ^ lowest;
        const BlockInt position = position_of_bit(lowest);
        const BlockInt x = box.columns.first + (position & (small_box_size - 1));
        const BlockInt y = box.rows.first + (position >> small_box_bits);
        const BlockInt column = block_containing(x);
        const BlockInt row = block_containing(y);
        const BlockInt x_in_block = x & (block_size - 1);
        const BlockInt y_in_block = y & (block_size - 1);

        const BlockFloat at_block = depth_at_block(to_float(first_pixel_of(column)) - plane.anchor_x,
                                                   to_float(first_pixel_of(row)) - plane.anchor_y,
                                                   plane.at_anchor, plane.step_x, plane.step_y);
        const BlockFloat depth =
            depth_to_pixels(plane.step_x, plane.step_y, x_in_block, y_in_block) + at_block;

        const BlockInt index =
            ((row << row_shift) + column) * block_pixels + y_in_block * block_size + x_in_block;
        simd::compress_store(pack_halves(index, first_slot + column + (row << 1)), lanes, &out.places[count]);
        simd::compress_store(clamp(depth, plane.farthest, plane.nearest), lanes, &out.depths[count]);
        count += std::popcount(lanes);
    }
    out.count = count;
}

}  // namespace

[[gnu::flatten]] std::uint32_t rasterize_small(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                                               const TileShape& shape, const TileScissor& scissor,
                                               SampleList& out) {
    const SnappedTriangles triangles(packet, draw, mirrored, scissor);
    const BoundingBox& box = triangles.box;
    const auto& [x, y] = triangles.corners;
    const BlockInt last_column = box.columns.last - box.columns.first;
    const BlockInt last_row = box.rows.last - box.rows.first;
    const BlockInt last = max(last_column, last_row);
    const BlockInt extent = greatest_of(x) - least_of(x) + greatest_of(y) - least_of(y);
    const BlockMask is_small = triangles.kept & (last < small_box_size) & (extent < max_small_extent);
    const std::uint32_t large = (triangles.kept & !is_small).bits();
    out.triangles = 0;
    if (none(is_small)) return large;

    const BlockInt in_square = any(is_small & (last > 1))
                                   ? cover_square<small_box_size>(triangles, scissor.tile_corner)
                                   : cover_square<2>(triangles, scissor.tile_corner);
    const BlockInt covered = select(is_small, in_square & square_up_to(last_column, last_row), 0);
    out.triangles = (covered > 0).bits();
    if (out.triangles == 0) return large;

    triangles.with_facing(packet.primitive).store(out.primitive.data());
    ((box.rows.first_block() << shape.row_shift) + box.columns.first_block()).store(out.first_block.data());
    list_samples(covered, box, depth_planes_of(packet, draw.state.depth_bias, scissor.tile_corner),
                 shape.row_shift, out);
    return large;
}

}  // namespace tessera::detail::inline TESSERA_ISA
