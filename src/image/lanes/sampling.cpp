#include <algorithm>

#include <tessera/image/sampling.hpp>

#include "image/lanes/block_lookup.hpp"

namespace tessera::inline TESSERA_ISA {
namespace {

using texels::level_size;
using texels::Lookup;
using texels::Tap;
using texels::with_whole_levels;

/// Pixels are shaded in rows of 4 x 4 blocks, so the texels 4 pixels down will be wanted soon.
/// Asking for those on each block's diagonal now saves a wait for main memory in nearly every packet.
/// `others` have the same layout.
template <class... Others>
TESSERA_INLINE void prefetch_below(const Dual<Vec2>& uv, Float lod, const Texture& texture,
                                   const Others&... others) {
    constexpr int texels_that_stay_cached = 256 * 256;
    if (texture.width() * texture.height() <= texels_that_stay_cached) return;
    const Vec2 below = max(fract(fma(uv.dy, 4, uv.value)), 0);
    const Int x = to_int_unchecked(below.x * float(texture.width() - 1));
    const Int y = to_int_unchecked(below.y * float(texture.height() - 1));
    const auto two_rows = [](const Texture& from, int index) __attribute__((always_inline)) {
        const std::ptrdiff_t texel_bytes = bytes_per_pixel(from.format());
        __builtin_prefetch(from.texels() + index * texel_bytes);
        __builtin_prefetch(from.texels() + (index + from.pitch()) * texel_bytes);
    };
    const auto prefetch = [&](Float exact_level, int lane_step) __attribute__((always_inline)) {
        const Int level = to_int_unchecked(min(exact_level, texture.levels() - 1));
        const Int start = simd::look_up<Texture::max_levels>(texture.level_starts().data(), level);
        const auto indices = (start + (y >> level) * texture.pitch() + (x >> level)).lanes();
        for (int block = 0; block < lane_count; block += 16) {
            for (int lane = block; lane < block + 16; lane += lane_step) {
                two_rows(texture, indices[lane]);
                (two_rows(others, indices[lane]), ...);
            }
        }
    };
    prefetch(lod, 5);
    // The next level of a large texture is itself too large to stay cached.
    if (texture.width() * texture.height() > 4 * texels_that_stay_cached) prefetch(lod + 1, 15);
}

[[gnu::noinline]] Vec4 filtered_from_blocks(const Texture& texture, const Vec2& uv, const Float& lod,
                                            const Sampler& sampler) {
    const Lookup at(texture, uv, lod, sampler);
    texels::TwoLevels levels;
    const Texture* found = texels::find_in_blocks(texture, [&](texels::BlockLookup& blocks) {
        levels.find(at,
                    [&](texels::Squares& squares, Int level) { blocks.find(squares, at, level, sampler); });
    });
    if (found == nullptr) return texels::missing_texel();
    return texels::with_source(*found, [&](auto source) { return blend_levels(source, levels); });
}

TESSERA_INLINE Vec4 filtered(const Texture& texture, const Vec2& uv, const Float& lod,
                             const Sampler& sampler) {
    const Texture* whole = with_whole_levels(texture, lod, sampler);
    if (whole == nullptr) [[unlikely]]
        return filtered_from_blocks(texture, uv, lod, sampler);
    return texels::with_source(*whole,
                               [&](auto source) { return trilinear(source, *whole, uv, lod, sampler); });
}

/// Each level fades to the border over its own last half texel, so the two are filtered apart.
[[gnu::noinline]] Vec4 filtered_with_border(const Texture& texture, const Vec2& uv, const Float& lod,
                                            const Sampler& sampler) {
    const Lookup at(texture, uv, lod, sampler);
    const auto at_level = [&](Int level) {
        // The sign of the level of detail chooses between the magnifying and the minifying filter.
        const Vec4 color =
            filtered(texture, uv, select(level == 0, min(lod, 1e-9f), to_float(level)), sampler);
        const Float inside =
            Tap(at.uv.x, texture.width(), level, at.nearest_lanes()).share_inside(sampler.wrap_u) *
            Tap(at.uv.y, texture.height(), level, at.nearest_lanes()).share_inside(sampler.wrap_v);
        return mix(Vec4(sampler.border), color, inside);
    };
    return texels::blend(at_level(at.level), at_level(min(at.level + 1, texture.levels() - 1)),
                         at.next_weight);
}

bool has_border(const Sampler& sampler) {
    return sampler.wrap_u == Wrap::border || sampler.wrap_v == Wrap::border;
}

TESSERA_INLINE Vec4 sample_at(const Texture& texture, const Vec2& uv, const Float& lod,
                              const Sampler& sampler) {
    if (has_border(sampler)) return filtered_with_border(texture, uv, lod, sampler);
    return filtered(texture, uv, lod, sampler);
}

/// The squared lengths, in texels, of a step of one pixel to the right and one down.
TESSERA_INLINE Vec2 squared_footprint(const Texture& texture, const Dual<Vec2>& uv) {
    const Vec2 size(texture.width(), texture.height());
    const Vec2 dx = uv.dx * size;
    const Vec2 dy = uv.dy * size;
    return {dot(dx, dx), dot(dy, dy)};
}

/// Half the logarithm of a footprint's squared length, to within a thousandth of a level.
/// Every lookup waits for it, so it is a shorter polynomial than log2's.
TESSERA_INLINE Float level_of_detail(Float squared_length) {
    const Int bits = as_int(max(squared_length, 1));
    const Float f = as_float((bits & 0x7fffff) | as_int(Float(1))) - 1;
    return fma(f, polynomial(f, 0.711433f, -0.291043f, 0.07961f), fma(to_float(bits >> 23), 0.5f, -63.5f));
}

/// Averages lookups spaced along the long side of the footprint, each as wide as its short side.
[[gnu::noinline]] Vec4 anisotropic(const Texture& texture, const Dual<Vec2>& uv, Float dx_squared,
                                   Float dy_squared, const Sampler& sampler) {
    const Float long_squared = max(dx_squared, dy_squared);
    const Float short_squared = max(min(dx_squared, dy_squared), 1);
    // A slight stretch, as on any surface not exactly facing the camera, is not worth a second lookup.
    const Float taps =
        clamp(ceil(sqrt(long_squared / short_squared) - 0.1f), 1, std::min(sampler.anisotropy, 16));
    const Float lod = level_of_detail(long_squared / square(taps));
    const Vec2 stride = select(dx_squared > dy_squared, uv.dx, uv.dy) / taps;
    Vec4 sum(0);
    for (int tap = 0; any(taps > tap); ++tap) {
        const Float along = min(Float(tap), taps - 1) - (taps - 1) * 0.5f;
        sum += select(taps > tap, sample_at(texture, fma(stride, along, uv.value), lod, sampler), Vec4(0));
    }
    return sum / taps;
}

TESSERA_INLINE Int texel_index(const Texture& texture, Int x, Int y, int level) {
    return texture.level_starts()[level] + clamp(x, 0, level_size(texture.width(), level) - 1) +
           clamp(y, 0, level_size(texture.height(), level) - 1) * texture.pitch();
}

TESSERA_INLINE Vec4 texels_at(const Texture& texture, Int index) {
    const simd::Indices<lane_count> indices(index);
    return texels::with_source(texture, [&](auto source) {
        Vec4 color;
        for (int part = 0; part < simd::part_count; ++part)
            source.store(color, part, source.load(indices.part(part)));
        return color;
    });
}

[[gnu::noinline]] Vec4 fetched_from_blocks(const Texture& texture, Int x, Int y, int level) {
    Int index = 0;
    const Texture* found = texels::find_in_blocks(texture, [&](texels::BlockLookup& blocks) {
        index = blocks.index_of(level, clamp(x, 0, level_size(texture.width(), level) - 1),
                                clamp(y, 0, level_size(texture.height(), level) - 1));
    });
    return found != nullptr ? texels_at(*found, index) : texels::missing_texel();
}

/// Of two textures of one size, null ones aside. Those that load on demand may start at different levels.
TESSERA_INLINE bool have_one_layout(const Texture* a, const Texture* b) {
    return a != nullptr && b != nullptr && a->pitch() == b->pitch() && a->level_starts() == b->level_starts();
}

}  // namespace

Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler) {
    const Vec2 footprint = squared_footprint(texture, uv);
    if (sampler.anisotropy > 1) return anisotropic(texture, uv, footprint.x, footprint.y, sampler);
    const Float lod = level_of_detail(max(footprint.x, footprint.y));
    const Texture* whole = with_whole_levels(texture, lod, sampler);
    if (whole != nullptr) prefetch_below(uv, lod, *whole);
    return sample_at(whole != nullptr ? *whole : texture, uv.value, lod, sampler);
}

std::array<Vec4, 2> sample_both(const Texture& first, const Texture& second, const Dual<Vec2>& uv,
                                const Sampler& sampler) {
    const bool share_addresses = first.format() == PixelFormat::rgba15 &&
                                 second.format() == PixelFormat::rgba8 && first.width() == second.width() &&
                                 first.height() == second.height() && first.levels() == second.levels();
    if (!share_addresses || sampler.anisotropy > 1 || has_border(sampler))
        return {sample(first, uv, sampler), sample(second, uv, sampler)};
    const Vec2 footprint = squared_footprint(first, uv);
    const Float lod = level_of_detail(max(footprint.x, footprint.y));
    const Texture* color = with_whole_levels(first, lod, sampler);
    const Texture* data = with_whole_levels(second, lod, sampler);
    if ((color != &first || data != &second) && !have_one_layout(color, data))
        return {sample(first, uv, sampler), sample(second, uv, sampler)};
    prefetch_below(uv, lod, *color, *data);
    const texels::ColorWithData both{texels::Source<texels::Rgba15>(*color),
                                     texels::Source<texels::Rgba8>(*data)};
    return trilinear(both, *color, uv.value, lod, sampler);
}

Vec4 sample_level(const Texture& texture, const Vec2& uv, Float level, const Sampler& sampler) {
    return sample_at(texture, uv, level, sampler);
}

Vec4 fetch(const Texture& texture, Int x, Int y, int level) {
    level = std::clamp(level, 0, texture.levels() - 1);
    const Texture* whole = with_whole_levels(texture, level);
    if (whole == nullptr) [[unlikely]]
        return fetched_from_blocks(texture, x, y, level);
    return texels_at(*whole, texel_index(*whole, x, y, level));
}

Int fetch_integer(const Texture& texture, Int x, Int y) {
    if (texture.format() != PixelFormat::r32u) throw Error("fetch_integer needs an r32u texture");
    return simd::gather1(reinterpret_cast<const std::int32_t*>(texture.texels()),
                         texel_index(texture, x, y, 0));
}

}  // namespace tessera::inline TESSERA_ISA
