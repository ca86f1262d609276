// Rasterization: finds the samples that a packet of triangles covers in one tile, and their depths.
//
// Nested loops over each triangle's box would end at places that the processor cannot predict, which costs a
// small triangle more than its pixels do. So the whole packet goes through three flat loops instead:
//
//   list_blocks    writes down every block of every triangle's bounding box;
//   test_blocks    drops the blocks that are wholly outside an edge, with a listed block in each lane;
//   test_samples   evaluates the edges and the depth in the blocks that remain, with a pixel in each lane.
#pragma once

#include "pipeline/depth_tile.hpp"
#include "pipeline/packed_words.hpp"
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// What lets the rasterizer skip blocks of large triangles. Either may be null.
struct BlockCulling {
    const DepthTile* occluder;
    const ReadTile* reads;
};

/// What the rasterizer hands its results to. `triangle` is a lane of the TriangleSetup. A triangle's blocks
/// arrive together, and a block's samples in order.
template <class Sink>
concept SampleSink = requires(Sink sink, std::size_t blocks, int triangle, int block, int sample,
                              BlockMask covered, BlockFloat depth) {
    sink.reserve(blocks);  // At most this many blocks follow before the next such call.
    sink.add_sample(triangle, block, sample, covered, depth);
    sink.end_block(triangle, block);
};

/// A scissor's four sides as edge functions. Bounding boxes already keep to the scissor's blocks,
/// so this is only needed where a side cuts through a block.
class ScissorEdges {
public:
    explicit ScissorEdges(const TileScissor& scissor)
        : first_(glm::ivec2(scissor.area.x, scissor.area.y) - scissor.tile_corner),
          end_(first_ + glm::ivec2(scissor.area.width, scissor.area.height)) {}

    [[nodiscard]] bool cut_through_blocks() const {
        return ((first_.x | first_.y | end_.x | end_.y) & (block_size - 1)) != 0;
    }
    /// Negative in the pixels that are outside, for the block that starts `offset` pixels into the tile.
    [[nodiscard]] TESSERA_INLINE BlockInt over_block(glm::ivec2 offset) const {
        const BlockInt x = block_columns() + offset.x;
        const BlockInt y = block_rows() + offset.y;
        return (x - first_.x) | (end_.x - 1 - x) | (y - first_.y) | (end_.y - 1 - y);
    }

private:
    /// In pixels from the tile's first.
    glm::ivec2 first_, end_;
};

class Rasterizer {
public:
    /// Draws the triangles whose bits are set.
    template <int Samples, SampleSink Sink>
    TESSERA_INLINE void draw(const TriangleSetup& setup, std::uint32_t triangles, const TileShape& shape,
                             const TileScissor& scissor, BlockCulling culling, Sink& sink) {
        prepare_pixel_steps(setup, triangles);
        while (triangles != 0) {
            const int listed = list_blocks(setup, triangles, culling);
            const std::size_t kept = test_blocks(setup, listed, shape.row_shift);
            sink.reserve(kept);
            test_samples<Samples>(setup, kept, shape, ScissorEdges(scissor), sink);
        }
    }

private:
    /// How one triangle's edge functions and depth change from a block's first pixel to each of its 16
    /// pixels.
    struct PixelSteps {
        std::array<BlockInt, 3> edges;
        BlockFloat depth;
    };
    /// No large triangle joins a list that is longer than this, so that the list stays in the cache.
    static constexpr int preferred_list_length = 256;
    /// The last triangle to join may cover the tile, and whole packets are written past the end.
    static constexpr int list_capacity = preferred_list_length + max_tile_blocks + 3 * block_pixels;
    template <class T>
    struct alignas(64) PerBlock : std::array<T, list_capacity> {};

    void prepare_pixel_steps(const TriangleSetup& setup, std::uint32_t triangles);
    /// Fills `listed_` with as many of the triangles as fit, and clears their bits. Returns its length.
    int list_blocks(const TriangleSetup& setup, std::uint32_t& triangles, BlockCulling culling);
    /// Fills `kept_`, `edges_at_block_` and `depth_at_block_` from the list. Returns their length.
    std::size_t test_blocks(const TriangleSetup& setup, int count, int row_shift);

    template <int Samples, class Sink>
    TESSERA_INLINE void test_samples(const TriangleSetup& setup, std::size_t count, const TileShape& shape,
                                     const ScissorEdges& scissor, Sink& sink) const {
        const bool needs_scissor = scissor.cut_through_blocks();
        for (std::size_t i = 0; i < count; ++i) {
            const int triangle = high_half(kept_[i]);
            const int block = low_half(kept_[i]);
            const PixelSteps& steps = pixel_steps_[triangle];
            const std::array<BlockInt, 3> edges_at_centers = {steps.edges[0] + edges_at_block_[0][i],
                                                              steps.edges[1] + edges_at_block_[1][i],
                                                              steps.edges[2] + edges_at_block_[2][i]};
            const BlockFloat depth_at_centers = steps.depth + depth_at_block_[i];
            const BlockFloat farthest = setup.depth.farthest[triangle];
            const BlockFloat nearest = setup.depth.nearest[triangle];
#pragma GCC unroll 8
            for (int s = 0; s < Samples; ++s) {
                std::array<BlockInt, 3> edges = edges_at_centers;
                BlockFloat depth = depth_at_centers;
                if constexpr (Samples > 1) {
                    const TriangleSetup::ToSample& to_sample = setup.to_sample[s];
                    edges[0] += to_sample.edges[0][triangle];
                    edges[1] += to_sample.edges[1][triangle];
                    edges[2] += to_sample.edges[2][triangle];
                    depth += to_sample.depth[triangle];
                }
                // A sample is covered if no edge function is negative, so one sign bit can speak for all.
                BlockInt signs = edges[0] | edges[1] | edges[2];
                if (needs_scissor) [[unlikely]]
                    signs = signs | scissor.over_block(shape.offset_of(block));
                sink.add_sample(triangle, block, s, signs > -1, clamp(depth, farthest, nearest));
            }
            sink.end_block(triangle, block);
        }
    }

    std::array<PixelSteps, setup_lanes> pixel_steps_{};
    /// Each entry is pack_bytes(the block's column, its row, the triangle).
    PerBlock<std::int32_t> listed_{};
    /// Each entry is pack_halves(the block's number, the triangle).
    PerBlock<std::int32_t> kept_{};
    /// The edge functions and the depth at the centre of each kept block's first pixel.
    std::array<PerBlock<std::int32_t>, 3> edges_at_block_{};
    PerBlock<float> depth_at_block_{};
};

}  // namespace tessera::detail::inline TESSERA_ISA
