#pragma once

#include "pipeline/depth_tile.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A tile's stencil values. Each takes a whole lane, so that they line up with the depths.
class StencilTile {
public:
    /// Costs nothing: the values are only filled in when they are first needed.
    void begin(const TileShape& shape, const Target& target);
    /// Laid out as `sample_index` says.
    [[nodiscard]] std::int32_t* values();
    void store();

    /// Lets the depth test do a stencil test's work, for draws that change no stencil value. Within `blocks`,
    /// the depth of each sample that fails becomes NaN, against which every depth test fails. So the
    /// rasterizer's loops need no stencil test of their own, and meshlets that lie wholly on such samples
    /// count as hidden. Returns whether any sample passes.
    bool mask_depths(const Stencil& stencil, const BlockRect& blocks, DepthTile& depth);
    /// Puts the real depths back.
    void unmask_depths(DepthTile& depth) const;

private:
    /// Calls use(index) with the sample_index of each sample of each masked block.
    template <class Use>
    void for_each_masked(Use use) const;

    TileShape shape_;
    const Target* target_ = nullptr;
    Buffer<std::int32_t> values_;
    BlockRect masked_{};
    Buffer<float> real_depths_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
