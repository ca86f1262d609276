#include <algorithm>

#include <tessera/image/sampling.hpp>

#include "image/lanes/block_lookup.hpp"

namespace tessera::inline TESSERA_ISA {
namespace {

using texels::level_size;
using texels::Lookup;
using texels::Tap;
using texels::with_whole_levels;

TESSERA_INLINE bool stays_cached(const Texture& texture) {
    return texture.width() * texture.height() <= 256 * 256;
}

/// Pixels are shaded in rows of 4 x 4 blocks, so the texels 4 pixels down will be wanted soon.
/// Asking for those on each block's diagonal now saves a wait for main memory in nearly every packet.
template <class Source>
TESSERA_INLINE void prefetch_below(const Source& source, const texels::TrilinearTexels& levels) {
    const auto on_diagonals = [&](const simd::Indices<lane_count>& indices, int step)
        __attribute__((always_inline)) {
#pragma GCC unroll 2
        for (int block = 0; block < lane_count; block += 16) {
#pragma GCC unroll 4
            for (int lane = block; lane < block + 16; lane += step) source.prefetch_square(indices[lane]);
        }
    };
    on_diagonals(levels.fine.below, 5);
    if (levels.blending_lanes != 0) on_diagonals(levels.coarse.below, 15);
}

[[gnu::noinline, gnu::flatten]] void find_in_blocks(const Texture& texture, const Vec2& uv, const Float& lod,
                                                    const Sampler& sampler, const Vec2* next_row,
                                                    AddressCache& found) {
    const Lookup at(texture, uv, lod, sampler);
    const detail::LoadedTexels* loaded = texels::find_in_blocks(texture, [&](texels::BlockLookup& blocks) {
        find_levels(found.levels, blocks, at, sampler, next_row);
    });
    if (loaded == nullptr) return;
    found.texture = &loaded->texture;
    found.block_layout = loaded->block_layout;
}

/// Sets the cache's addresses, and the texture that they are in. That is null if texels have yet to be
/// loaded.
TESSERA_INLINE void find_texels(const Texture& texture, const Vec2& uv, const Float& lod,
                                const Sampler& sampler, const Vec2* next_row, AddressCache& found) {
    found.texture = with_whole_levels(texture, lod, sampler);
    found.block_layout = 0;
    if (found.texture == nullptr) return find_in_blocks(texture, uv, lod, sampler, next_row, found);
    const texels::LevelLookup layout(*found.texture);
    find_levels(found.levels, layout, Lookup(texture, uv, lod, sampler), sampler, next_row);
}

[[gnu::noinline, gnu::flatten]] Vec4 filtered(const Texture& texture, const Vec2& uv, const Float& lod,
                                              const Sampler& sampler) {
    AddressCache found;
    find_texels(texture, uv, lod, sampler, nullptr, found);
    if (found.texture == nullptr) return texels::missing_texel();
    return texels::with_source(*found.texture,
                               [&](auto source) { return blend_levels(source, found.levels); });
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
    const detail::LoadedTexels* found = texels::find_in_blocks(texture, [&](texels::BlockLookup& blocks) {
        index = blocks.index_of(level, clamp(x, 0, level_size(texture.width(), level) - 1),
                                clamp(y, 0, level_size(texture.height(), level) - 1));
    });
    return found != nullptr ? texels_at(found->texture, index) : texels::missing_texel();
}

TESSERA_INLINE Float level_of_detail(const Texture& texture, const Dual<Vec2>& uv) {
    const Vec2 footprint = squared_footprint(texture, uv);
    return level_of_detail(max(footprint.x, footprint.y));
}

/// Anisotropic filtering and borders take several lookups for each colour, and so share none.
[[gnu::noinline]] Vec4 sample_uncached(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler) {
    if (sampler.anisotropy <= 1) return sample_at(texture, uv.value, level_of_detail(texture, uv), sampler);
    const Vec2 footprint = squared_footprint(texture, uv);
    return anisotropic(texture, uv, footprint.x, footprint.y, sampler);
}

/// Null unless the texture's texels lie at the addresses in the cache. One that loads on demand may lack
/// levels, and then has another layout.
TESSERA_INLINE const Texture* at_cached_addresses(const Texture& texture, const Dual<Vec2>& uv,
                                                  const Sampler& sampler, const AddressCache& cache) {
    const Texture* last = cache.texture;
    if (last == nullptr || cache.uv != &uv || last->width() != texture.width() ||
        last->height() != texture.height() || last->levels() != texture.levels() || cache.sampler != sampler)
        return nullptr;
    if (cache.block_layout != 0) {
        const detail::OnDemandTexels* texels = texture.on_demand_texels();
        const detail::LoadedTexels* loaded = texels != nullptr ? texels->latest() : nullptr;
        return loaded != nullptr && loaded->block_layout == cache.block_layout &&
                       loaded->texture.pitch() == last->pitch()
                   ? &loaded->texture
                   : nullptr;
    }
    const Texture* whole = with_whole_levels(texture, cache.level_of_detail, sampler);
    if (whole == nullptr || whole->pitch() != last->pitch()) return nullptr;
    const auto starts = [](const Texture& of) {
        return simd::IntN<Texture::max_levels>::load(of.level_starts().data());
    };
    return all(starts(*whole) == starts(*last)) ? whole : nullptr;
}

}  // namespace

[[gnu::flatten, gnu::noinline]] Vec4 sample(const Texture& texture, const Dual<Vec2>& uv,
                                            const Sampler& sampler, AddressCache& cache) {
    const Texture* found = at_cached_addresses(texture, uv, sampler, cache);
    if (found == nullptr) {
        if (sampler.anisotropy > 1 || has_border(sampler)) [[unlikely]]
            return sample_uncached(texture, uv, sampler);
        cache.uv = &uv;
        cache.sampler = sampler;
        cache.level_of_detail = level_of_detail(texture, uv);
        find_texels(texture, uv.value, cache.level_of_detail, sampler,
                    stays_cached(texture) ? nullptr : &uv.dy, cache);
        found = cache.texture;
        if (found == nullptr) [[unlikely]]
            return texels::missing_texel();
    }
    return texels::with_source(*found, [&](auto source) {
        if (!stays_cached(texture)) prefetch_below(source, cache.levels);
        return blend_levels(source, cache.levels);
    });
}

Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler) {
    AddressCache cache;
    return sample(texture, uv, sampler, cache);
}

std::array<Vec4, 2> sample_both(const Texture& first, const Texture& second, const Dual<Vec2>& uv,
                                const Sampler& sampler) {
    AddressCache cache;
    return {sample(first, uv, sampler, cache), sample(second, uv, sampler, cache)};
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
