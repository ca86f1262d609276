#include "pipeline/rasterizer.hpp"

#include <bit>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

// An entry of the block list has a column, a row and a triangle in its three low bytes. None of them can
// overflow its byte, so adding two entries adds their columns and their rows.
constexpr int column_byte = 0;
constexpr int row_byte = 1;
constexpr int triangle_byte = 2;

/// A box of up to 16 blocks is listed with one store. Element [w][i] is the column and row of the i-th block
/// in a box that is w blocks wide, as a list entry to add to that of the box's first block.
constexpr auto small_box_entries = [] {
    std::array<std::array<std::int32_t, block_pixels>, block_pixels + 1> entries{};
    for (int width = 1; width <= block_pixels; ++width) {
        for (int i = 0; i < block_pixels; ++i) entries[width][i] = pack_bytes(i % width, i / width, 0);
    }
    return entries;
}();

/// For 16 rows of blocks, the columns that one triangle may touch. Both are counted from its box's first
/// block.
struct RowSpans {
    BlockInt first_column, column_count;

    TESSERA_INLINE RowSpans(const TriangleSetup& setup, int triangle, BlockInt row) {
        // The division below is rounded. This margin, in blocks, makes sure that rounding can only add a
        // block, which the exact test then drops.
        constexpr float margin = 0.01f;
        BlockFloat left = 0;
        BlockFloat right = setup.box.columns[triangle] - 1;
        for (const TriangleSetup::Edge& edge : setup.edges) {
            const BlockInt max_in_first_block = first_pixel_of(row) * edge.step_y[triangle] +
                                                edge.at_origin[triangle] + edge.max_rise_in_block[triangle];
            // The column at which a block's greatest value passes through 0. Blocks to the left of a left
            // edge's crossing, or to the right of a right edge's, are wholly outside. A level edge limits
            // nothing here.
            const BlockFloat step_x = to_float(BlockInt(edge.step_x[triangle]));
            const BlockFloat crossing = to_float(max_in_first_block) / (step_x * -block_size);
            left = select(step_x > 0, max(left, crossing - margin), left);
            right = select(step_x < 0, min(right, crossing + margin), right);
        }
        // A nearly level edge crosses very far away, too far to convert to an integer.
        left = ceil(min(left, max_tile_size));
        first_column = round_to_int(left);
        column_count = round_to_int(max(floor(right) + 1 - left, 0));
    }
};

/// Lists a large triangle row by row, so that a long thin one does not pay for its whole box.
/// `first_entry` is that of the box's first block. Returns the new end of the list.
std::int32_t* list_rows(const TriangleSetup& setup, int triangle, std::int32_t first_entry,
                        std::int32_t* end) {
    const int rows = setup.box.rows[triangle];
    for (int first_row = 0; first_row < rows; first_row += block_pixels) {
        const BlockInt row = BlockInt::iota() + first_row;
        const RowSpans spans(setup, triangle, row);
        const auto starts = (pack_bytes<BlockInt>(spans.first_column, row, 0) + first_entry).lanes();
        const auto counts = spans.column_count.lanes();
        for (int i = 0; i < std::min(block_pixels, rows - first_row); ++i) {
            // Writing the longest possible row and keeping what is needed is quicker than a loop of varying
            // length.
            for (int column = 0; column < max_blocks_across; column += block_pixels)
                (BlockInt::iota() + column + starts[i]).store(end + column);
            end += counts[i];
        }
    }
    return end;
}

/// The same, but it lists only the blocks whose bits are set in `read_rows`.
std::int32_t* list_read_blocks(const TriangleSetup& setup, int triangle, const std::uint32_t* read_rows,
                               std::int32_t* end) {
    const BlockRect box = setup.box_of(triangle);
    for (int first_row = 0; first_row < box.rows; first_row += block_pixels) {
        const BlockInt row = BlockInt::iota() + first_row;
        const RowSpans spans(setup, triangle, row);
        const BlockInt first_column = min(spans.first_column + box.column, max_blocks_across - 1);
        // An arithmetic shift of the sign bit sets the bits from `column_count` up. Their complement has a
        // bit for each column of the span.
        const BlockInt beyond_span = BlockInt(INT32_MIN) >> clamp(max_blocks_across - 1 - spans.column_count,
                                                                  0, max_blocks_across - 1);
        const BlockInt in_span = select(spans.column_count < max_blocks_across, beyond_span ^ -1, -1);
        const BlockInt read =
            BlockInt::load(reinterpret_cast<const std::int32_t*>(read_rows) + box.row + first_row);
        const BlockInt wanted = (read >> first_column) & in_span;
        const auto columns = wanted.lanes();
        const auto starts = pack_bytes<BlockInt>(first_column, row + box.row, triangle).lanes();
        for (const int i : SetBits(((row < box.rows) & (wanted != 0)).bits())) {
            for (int done = 0; done < max_blocks_across; done += block_pixels) {
                const std::uint32_t lanes = std::uint32_t(columns[i]) >> done & whole_block;
                simd::compress_store(BlockInt::iota() + (starts[i] + done), lanes, end);
                end += std::popcount(lanes);
            }
        }
    }
    return end;
}

}  // namespace

void Rasterizer::prepare_pixel_steps(const TriangleSetup& setup, std::uint32_t triangles) {
    for (const int i : SetBits(triangles)) {
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            const TriangleSetup::Edge& edge = setup.edges[e];
            pixel_steps_[i].edges[e] = block_columns() * edge.step_x[i] + block_rows() * edge.step_y[i];
        }
        pixel_steps_[i].depth = depth_to_pixels(setup.depth.step_x[i], setup.depth.step_y[i]);
    }
}

int Rasterizer::list_blocks(const TriangleSetup& setup, std::uint32_t& triangles, BlockCulling culling) {
    const auto [occluder, reads] = culling;
    const TriangleSetup::Box& box = setup.box;
    const BlockInt box_sizes = BlockInt::load(box.columns.data()) * BlockInt::load(box.rows.data());
    const auto block_counts = box_sizes.lanes();
    const auto first_entries =
        pack_bytes(BlockInt::load(box.column.data()), BlockInt::load(box.row.data()), BlockInt::iota())
            .lanes();
    std::uint32_t large = triangles & (box_sizes > block_pixels).bits();

    std::int32_t* end = listed_.data();
    for (const int i : SetBits(triangles & ~large)) {
        const BlockInt entries = BlockInt::load(small_box_entries[box.columns[i]].data()) + first_entries[i];
        entries.store(end);
        end += block_counts[i];
    }
    for (const int i : SetBits(large)) {
        if (end - listed_.data() > preferred_list_length) break;
        large &= ~(1U << i);
        if (reads != nullptr) {
            end = list_read_blocks(setup, i, reads->block_rows(), end);
        } else if (occluder == nullptr || !occluder->hides(setup.box_of(i), setup.depth.nearest[i])) {
            end = list_rows(setup, i, first_entries[i], end);
        }
    }
    triangles = large;
    return int(end - listed_.data());
}

[[gnu::flatten]] std::size_t Rasterizer::test_blocks(const TriangleSetup& setup, int count, int row_shift) {
    std::size_t kept_count = 0;
    for (int i = 0; i < count; i += block_pixels) {
        const BlockInt entry = BlockInt::load(&listed_[i]);
        const BlockInt column = byte_of(entry, column_byte);
        const BlockInt row = byte_of(entry, row_byte);
        // Lanes past the end of the list hold junk, which must still name a triangle.
        const BlockInt triangle = byte_of(entry, triangle_byte) & (setup_lanes - 1);
        const auto of_triangle = [&](const auto& values) {
            return simd::look_up<setup_lanes>(values.data(), triangle);
        };

        const BlockInt dx = first_pixel_of(column - of_triangle(setup.box.column));
        const BlockInt dy = first_pixel_of(row - of_triangle(setup.box.row));
        std::array<BlockInt, 3> edges;
        // The bitwise or of each edge's greatest value in the block, which is negative if any of them is.
        BlockInt signs = 0;
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            const TriangleSetup::Edge& edge = setup.edges[e];
            edges[e] =
                of_triangle(edge.at_origin) + of_triangle(edge.step_x) * dx + of_triangle(edge.step_y) * dy;
            signs = signs | (edges[e] + of_triangle(edge.max_rise_in_block));
        }

        const BlockFloat from_anchor_x = to_float(first_pixel_of(column)) - of_triangle(setup.depth.anchor_x);
        const BlockFloat from_anchor_y = to_float(first_pixel_of(row)) - of_triangle(setup.depth.anchor_y);
        const BlockFloat depth =
            depth_at_block(from_anchor_x, from_anchor_y, of_triangle(setup.depth.at_anchor),
                           of_triangle(setup.depth.step_x), of_triangle(setup.depth.step_y));

        const std::uint32_t kept = (BlockMask::first(count - i) & (signs > -1)).bits();
        const BlockInt block = (row << row_shift) + column;
        simd::compress_store(pack_halves(block, triangle), kept, &kept_[kept_count]);
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) simd::compress_store(edges[e], kept, &edges_at_block_[e][kept_count]);
        simd::compress_store(depth, kept, &depth_at_block_[kept_count]);
        kept_count += std::popcount(kept);
    }
    return kept_count;
}

}  // namespace tessera::detail::inline TESSERA_ISA
