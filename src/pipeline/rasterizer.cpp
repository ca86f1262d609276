#include "pipeline/rasterizer.hpp"

#include <bit>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// For a box w blocks wide, entry [w][i] is row << 8 | column of its i-th block.
constexpr auto box_patterns = [] {
    std::array<std::array<std::int32_t, block_pixels>, block_pixels + 1> patterns{};
    for (int width = 1; width <= block_pixels; ++width) {
        for (int i = 0; i < block_pixels; ++i) patterns[width][i] = i / width << 8 | i % width;
    }
    return patterns;
}();

/// Lists a large triangle row by row, from where its left edges begin to where its right edges end,
/// so that a long thin one does not pay for its whole box. Returns the new end of the list.
std::int32_t* list_rows(const TriangleSetup& setup, int triangle, std::int32_t origin, std::int32_t* next) {
    const int rows = setup.rows[triangle];
    for (int first_row = 0; first_row < rows; first_row += block_pixels) {
        const BlockInt row = BlockInt::iota() + first_row;
        BlockFloat left = 0;
        BlockFloat right = setup.columns[triangle] - 1;
        for (const TriangleSetup::Edge& edge : setup.edges) {
            const BlockInt at_first_column =
                (row << 2) * edge.per_y[triangle] + edge.first[triangle] + edge.block_gain[triangle];
            const BlockFloat per_x = to_float(BlockInt(edge.per_x[triangle]));
            const BlockFloat crossing = to_float(at_first_column) / (per_x * -block_size);
            // Rounding may only add blocks, which the exact test then drops.
            left = select(per_x > 0, max(left, crossing - 0.01f), left);
            right = select(per_x < 0, min(right, crossing + 0.01f), right);
        }
        left = ceil(min(left, max_tile_size));
        const auto starts = ((row << 8) + round_to_int(left) + origin).lanes();
        const auto counts = round_to_int(max(floor(right) + 1 - left, 0)).lanes();
        for (int i = 0; i < std::min(block_pixels, rows - first_row); ++i) {
            for (int column = 0; column < max_tile_size / block_size; column += block_pixels) {
                (BlockInt::iota() + column + starts[i]).store(next + column);
            }
            next += counts[i];
        }
    }
    return next;
}

}  // namespace

void Rasterizer::prepare_steps(const TriangleSetup& setup, std::uint32_t triangles) {
    for (; triangles != 0; triangles &= triangles - 1) {
        const int i = std::countr_zero(triangles);
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            steps_[i].edges[e] =
                block_columns() * setup.edges[e].per_x[i] + block_rows() * setup.edges[e].per_y[i];
        }
        steps_[i].depth = depth_steps(setup.per_x[i], setup.per_y[i]);
    }
}

int Rasterizer::list_blocks(const TriangleSetup& setup, std::uint32_t& triangles, const DepthTile* occluder) {
    const BlockInt box_sizes = BlockInt::load(setup.columns.data()) * BlockInt::load(setup.rows.data());
    const auto sizes = box_sizes.lanes();
    const auto origins =
        (BlockInt::iota() << 16 | BlockInt::load(setup.row.data()) << 8 | BlockInt::load(setup.column.data()))
            .lanes();
    std::uint32_t large = triangles & (box_sizes > block_pixels).bits();
    std::int32_t* next = listed_.data();
    for (std::uint32_t small = triangles & ~large; small != 0; small &= small - 1) {
        const int i = std::countr_zero(small);
        (BlockInt::load(box_patterns[setup.columns[i]].data()) + origins[i]).store(next);
        next += sizes[i];
    }
    for (; large != 0 && next - listed_.data() <= comfortable_blocks; large &= large - 1) {
        const int i = std::countr_zero(large);
        if (occluder == nullptr || !occluder->hides(setup.column[i], setup.row[i], setup.columns[i],
                                                    setup.rows[i], setup.nearest[i])) {
            next = list_rows(setup, i, origins[i], next);
        }
    }
    triangles = large;
    return int(next - listed_.data());
}

[[gnu::flatten]] std::size_t Rasterizer::test_blocks(const TriangleSetup& setup, int count, int row_shift) {
    std::size_t kept = 0;
    for (int i = 0; i < count; i += block_pixels) {
        const BlockInt listed = BlockInt::load(&listed_[i]);
        const BlockInt triangle = (listed >> 16) & (setup_lanes - 1);
        const auto own = [&](const auto& values) {
            return simd::look_up<setup_lanes>(values.data(), triangle);
        };
        const BlockInt column = listed & 255;
        const BlockInt row = (listed >> 8) & 255;
        const BlockInt dx = (column - own(setup.column)) << 2;
        const BlockInt dy = (row - own(setup.row)) << 2;

        std::array<BlockInt, 3> at_block;
        BlockInt misses = 0;
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            const TriangleSetup::Edge& edge = setup.edges[e];
            at_block[e] = own(edge.first) + own(edge.per_x) * dx + own(edge.per_y) * dy;
            misses = misses | (at_block[e] + own(edge.block_gain));
        }
        const BlockFloat depth =
            depth_at(to_float(column << 2) - own(setup.x), to_float(row << 2) - own(setup.y),
                     own(setup.at_corner), own(setup.per_x), own(setup.per_y));

        const std::uint32_t reached = (BlockMask::first(count - i) & (misses > -1)).bits();
        simd::compress_store(triangle << 16 | ((row << row_shift) + column), reached, &blocks_[kept]);
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) simd::compress_store(at_block[e], reached, &edges_[e][kept]);
        simd::compress_store(depth, reached, &depths_[kept]);
        kept += std::popcount(reached);
    }
    return kept;
}

}  // namespace tessera::detail::inline TESSERA_ISA
