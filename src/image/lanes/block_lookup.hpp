// Reading a texture that loads on demand (on_demand.hpp).
#pragma once

#include "image/lanes/trilinear.hpp"
#include "image/on_demand.hpp"

namespace tessera::inline TESSERA_ISA::texels {

using detail::LoadedTexels;
using detail::OnDemandTexels;

/// A texture that has all of the levels from `finest` on: this one, or what it has loaded. Null if neither
/// does.
TESSERA_INLINE const Texture* with_whole_levels(const Texture& texture, const Float& finest) {
    if (texture.on_demand_texels() == nullptr) return &texture;
    const LoadedTexels* loaded = texture.on_demand_texels()->latest();
    if (loaded == nullptr) return nullptr;
    return loaded->first_whole_level == 0 || all(finest >= loaded->first_whole_level) ? &loaded->texture
                                                                                      : nullptr;
}

TESSERA_INLINE const Texture* with_whole_levels(const Texture& texture, const Float& lod,
                                                const Sampler& sampler) {
    if (texture.on_demand_texels() == nullptr) return &texture;
    return with_whole_levels(texture, sampler.mip == MipFilter::none ? Float(0) : lod);
}

/// Finds texels through the table of blocks, and asks for the blocks that are missing.
class BlockLookup {
public:
    BlockLookup(const Texture& texture, const LoadedTexels* loaded) : texture_(texture), loaded_(loaded) {}

    [[nodiscard]] bool found_all() const { return loaded_ != nullptr && !has_missed_; }

    [[nodiscard]] int pitch() const { return loaded_ != nullptr ? loaded_->texture.pitch() : 0; }

    TESSERA_INLINE Int index_of(Int level, Int x, Int y) {
        constexpr int shift = OnDemandTexels::block_shift;
        constexpr int within = OnDemandTexels::block_size - 1;
        OnDemandTexels& texels = *texture_.on_demand_texels();
        const Int columns = (level_size(texture_.width(), level) + within) >> shift;
        const Int block = simd::look_up<Texture::max_levels>(texels.first_blocks().data(), level) +
                          (y >> shift) * columns + (x >> shift);
        const Int start = loaded_ != nullptr ? simd::gather1(loaded_->block_starts.data(), block) : Int(-1);
        if (const std::uint32_t missing = (start < 0).bits(); missing != 0) [[unlikely]]
            want_blocks(block.lanes(), missing);
        return start + (y & within) * pitch() + (x & within);
    }

private:
    [[gnu::noinline]] void want_blocks(const std::array<std::int32_t, lane_count>& blocks,
                                       std::uint32_t lanes) {
        has_missed_ = true;
        for (; lanes != 0; lanes &= lanes - 1)
            texture_.on_demand_texels()->want_block(blocks[std::countr_zero(lanes)]);
    }

    const Texture& texture_;
    const LoadedTexels* loaded_;
    bool has_missed_ = false;
};

/// Calls `find` with a BlockLookup until it has found every texel, and returns the texels that its indices
/// are in. Null if loading is put off, and the caller is to give missing_texel().
template <class Find>
const LoadedTexels* find_in_blocks(const Texture& texture, const Find& find) {
    const LoadedTexels* loaded = texture.on_demand_texels()->latest();
    do {
        BlockLookup lookup(texture, loaded);
        find(lookup);
        if (lookup.found_all()) return loaded;
        loaded = texture.on_demand_texels()->report_miss();
    } while (loaded != nullptr);
    return nullptr;
}

/// The placeholder for a texel that is not loaded yet. Its alpha is 0, so that whatever a cut-out may reveal
/// asks for its own texels in the same trial.
TESSERA_INLINE Vec4 missing_texel() { return {0.5f, 0.5f, 1, 0}; }

}  // namespace tessera::inline TESSERA_ISA::texels
