// Rasterizes a packet of triangles in three flat loops, so that no branch depends on a triangle's size or
// shape: list the blocks that each may touch; test that list in lanes; then test the samples of the blocks
// that remain. Each sample's coverage and depth go to a sink, which offers:
//
//   void expect(std::size_t blocks);
//   void sample(int triangle, int block, int sample, BlockMask covered, BlockFloat depth);
//   void end_block(int triangle, int block);
#pragma once

#include "pipeline/depth_tile.hpp"
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The pixels of each block that lie inside a draw's area, for areas that cut through blocks.
class EdgeTrim {
public:
    explicit EdgeTrim(const DrawWindow& window)
        : low_(glm::ivec2(window.area.x, window.area.y) - window.tile_corner),
          high_(low_ + glm::ivec2(window.area.width, window.area.height)) {}

    [[nodiscard]] bool needed() const {
        return ((low_.x | low_.y | high_.x | high_.y) & (block_size - 1)) != 0;
    }
    /// Negative in the pixels outside, like an edge function.
    [[nodiscard]] TESSERA_INLINE BlockInt at(glm::ivec2 corner) const {
        const BlockInt x = block_columns() + corner.x;
        const BlockInt y = block_rows() + corner.y;
        return (x - low_.x) | (high_.x - 1 - x) | (y - low_.y) | (high_.y - 1 - y);
    }

private:
    glm::ivec2 low_, high_;
};

class Rasterizer {
public:
    /// Draws the triangles whose bits are set. Large ones that `occluder` hides are skipped; it may be null.
    template <int Samples, class Sink>
    TESSERA_INLINE void draw(const TriangleSetup& setup, std::uint32_t triangles, const TileShape& shape,
                             const DrawWindow& window, const DepthTile* occluder, Sink& sink) {
        prepare_steps(setup, triangles);
        while (triangles != 0) {
            const std::size_t count =
                test_blocks(setup, list_blocks(setup, triangles, occluder), shape.row_shift);
            sink.expect(count);
            test_samples<Samples>(setup, count, shape, EdgeTrim(window), sink);
        }
    }

private:
    /// How a triangle's edge functions and depth change from a block's first pixel to each of the others.
    struct Steps {
        std::array<BlockInt, 3> edges;
        BlockFloat depth;
    };
    /// The list is cut off once it is this long, which keeps it in the cache.
    static constexpr int comfortable_blocks = 256;
    template <class T>
    struct alignas(64) PerBlock : std::array<T, comfortable_blocks + max_tile_blocks + 3 * block_pixels> {};

    void prepare_steps(const TriangleSetup& setup, std::uint32_t triangles);
    /// Lists as many of the triangles as fit, and clears their bits. Returns the list's length.
    int list_blocks(const TriangleSetup& setup, std::uint32_t& triangles, const DepthTile* occluder);
    /// Keeps the blocks that their triangle reaches, and evaluates it at each. Returns how many.
    std::size_t test_blocks(const TriangleSetup& setup, int count, int row_shift);

    template <int Samples, class Sink>
    TESSERA_INLINE void test_samples(const TriangleSetup& setup, std::size_t count, const TileShape& shape,
                                     const EdgeTrim& trim, Sink& sink) const {
        const bool trims = trim.needed();
        for (std::size_t i = 0; i < count; ++i) {
            const int triangle = blocks_[i] >> 16;
            const int block = blocks_[i] & 0xffff;
            const Steps& steps = steps_[triangle];
            const std::array<BlockInt, 3> edges = {
                steps.edges[0] + edges_[0][i], steps.edges[1] + edges_[1][i], steps.edges[2] + edges_[2][i]};
            const BlockFloat at_centers = steps.depth + depths_[i];
            const BlockFloat farthest = setup.farthest[triangle];
            const BlockFloat nearest = setup.nearest[triangle];
#pragma GCC unroll 8
            for (int s = 0; s < Samples; ++s) {
                BlockInt signs = edges[0] | edges[1] | edges[2];
                BlockFloat depth = at_centers;
                if constexpr (Samples > 1) {
                    const TriangleSetup::SampleShift& shift = setup.sample_shifts[s];
                    signs = (edges[0] + shift.edges[0][triangle]) | (edges[1] + shift.edges[1][triangle]) |
                            (edges[2] + shift.edges[2][triangle]);
                    depth += shift.depth[triangle];
                }
                if (trims) [[unlikely]]
                    signs = signs | trim.at(shape.corner_of(block) - shape.corner);
                sink.sample(triangle, block, s, signs > -1, clamp(depth, farthest, nearest));
            }
            sink.end_block(triangle, block);
        }
    }

    std::array<Steps, setup_lanes> steps_{};
    /// As listed: triangle << 16 | row << 8 | column. As kept: triangle << 16 | block.
    PerBlock<std::int32_t> listed_{}, blocks_{};
    /// The edge functions and the depth at each kept block's first pixel.
    std::array<PerBlock<std::int32_t>, 3> edges_{};
    PerBlock<float> depths_{};
};

}  // namespace tessera::detail::inline TESSERA_ISA
