// Reading textures in a shader. Results are linear RGBA; a one-channel texture gives (r, r, r, 1).
// Any coordinate is safe, NaN included. All but fetch_integer throw Error for an r32u texture.
#pragma once

#include <tessera/image/address_cache.hpp>
#include <tessera/image/sampler.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// Filters over the pixel's footprint, which the derivatives give.
/// For a gradient of your own, pass {uv, dx, dy}.
Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler = {});

template <std::same_as<Vec2> Plain>
Vec4 sample(const Texture& /*texture*/, const Plain& /*uv*/, const Sampler& /*sampler*/ = {}) {
    static_assert(!std::is_same_v<Plain, Vec2>,
                  "sample() chooses a mip level from derivatives: declare the varying as Dual<Vec2>, "
                  "or name the level with sample_level().");
    return {};
}

/// The same, but quicker if the cache's last lookup was at this very `uv`, in a texture of the same size.
Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler, AddressCache& cache);

/// The same as two calls of sample. It is quicker for textures of the same size.
std::array<Vec4, 2> sample_both(const Texture& first, const Texture& second, const Dual<Vec2>& uv,
                                const Sampler& sampler = {});

/// Filters at a mip level of your choice: 0 is the full image, and fractions blend two levels.
Vec4 sample_level(const Texture& texture, const Vec2& uv, Float level, const Sampler& sampler = {});

/// One texel, unfiltered. Coordinates and level are clamped to the texture.
Vec4 fetch(const Texture& texture, Int x, Int y, int level = 0);
/// The same for an r32u texture.
Int fetch_integer(const Texture& texture, Int x, Int y);

/// The widest box that sample_compare takes.
inline constexpr int max_compare_box = 9;

/// Comparison sampling of an r32f depth texture: the share of texels that `depth` is at least as close as,
/// averaged over a `box` x `box` square of bilinear comparisons one texel apart. Texels outside count as
/// passed. Throws Error for another format, or a box outside 1 to max_compare_box.
Float sample_compare(const Texture& texture, const Vec2& uv, const Float& depth, int box = 1);
/// The same for a sloping receiver, whose depth changes by `slope` per texel. Each texel is compared with the
/// receiver's depth there, if that is closer than `depth` and than 0.
Float sample_compare(const Texture& texture, const Vec2& uv, const Float& depth, const Vec2& slope, int box);
/// Along one axis of a texture of that size, the first of the `box` + 1 texels that count in sample_compare.
Int first_compared_texel(const Float& coordinate, int size, int box);

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
