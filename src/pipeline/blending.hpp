#pragma once

#include "pipeline/sample_sinks.hpp"
#include "pipeline/tile_colors.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Shades a tile's see-through fragments and lays them over its colours, farthest first at every sample.
class Blender {
public:
    /// The candidates belong to one group of draws, and those of a draw lie together.
    void blend(const Pass& pass, TileBuffers& tile, ShadeBatch& batch, TileColors& colors);

private:
    /// One fragment at one sample of its block.
    struct Layer {
        BlockFloat depth;
        float order;
        std::int32_t id;
        std::uint32_t pixels;
        const Candidates::Fragment* fragment;
    };

    void shade(std::span<const std::uint32_t> fragments);
    void blend_block(int block, std::span<const std::uint32_t> fragments);
    void blend_sample(float* stored, int sample, std::span<const std::uint32_t> fragments);
    void sort_layers();
    [[nodiscard]] std::uint32_t pixels_out_of_order() const;
    void apply_layers(float* stored, std::uint32_t pixels) const;

    const Pass* pass_ = nullptr;
    TileShape shape_;
    TileBuffers* tile_ = nullptr;
    Candidates* candidates_ = nullptr;
    ShadeBatch* batch_ = nullptr;
    /// The target that is being blended.
    int target_ = 0;
    ColorTile* colors_ = nullptr;
    bool by_depth_ = true;

    Buffer<std::uint32_t> indices_;
    Buckets<std::uint32_t> by_strip_, by_block_;
    Buffer<Layer> layers_;
    Buffer<Layer*> order_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
