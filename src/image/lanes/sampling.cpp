#include <algorithm>

#include <tessera/image/sampling.hpp>

#include "image/lanes/texels.hpp"

namespace tessera {
namespace {

/// Brings a coordinate into [0, 1]. Border mode keeps a margin, over which the image fades out.
TESSERA_INLINE Float wrapped(Float t, Wrap wrap) {
    switch (wrap) {
        case Wrap::repeat: return max(fract(t), 0);
        case Wrap::mirror: return max(1 - abs(fma(fract(t * 0.5f), 2, -1)), 0);
        case Wrap::clamp: return saturate(t);
        default: return clamp(t, -1, 2);
    }
}

TESSERA_INLINE Int level_size(int size, Int level) { return max(Int(size) >> level, 1); }

/// A position along one axis of one level, measured between texel centres.
struct Tap {
    Int size;
    /// The first of the two texels to blend, which may lie outside the level, and the weight of the second.
    Int texel, weight;

    TESSERA_INLINE Tap(Float t, int full_size, Int level, const Mask* nearest)
        : size(level_size(full_size, level)) {
        constexpr int half = texels::whole_weight / 2;
        Int position = to_int_unchecked(fma(t * texels::whole_weight, to_float(size), -half));
        if (nearest != nullptr)
            position = select(*nearest, (position + half) & -texels::whole_weight, position);
        texel = position >> texels::weight_bits;
        weight = position & (texels::whole_weight - 1);
    }

    /// Negative unless both texels are inside.
    [[nodiscard]] TESSERA_INLINE Int room() const { return texel | (size - 2 - texel); }
    /// Where the first (0) or second (1) texel really is.
    [[nodiscard]] TESSERA_INLINE Int wrapped_texel(int which, Wrap wrap) const {
        const Int wanted = texel + which;
        const Int inside = clamp(wanted, 0, size - 1);
        return wrap == Wrap::repeat ? select(wanted == inside, wanted, size - 1 - inside) : inside;
    }
    /// How much of the lookup falls on the image rather than on its border.
    [[nodiscard]] TESSERA_INLINE Float share_inside(Wrap wrap) const {
        if (wrap != Wrap::border) return 1;
        const Float position = fma(to_float(weight), 1.0f / texels::whole_weight, to_float(texel));
        return saturate(min(position + 1, to_float(size) - position));
    }
};

template <class Format>
[[gnu::noinline]] typename Format::Texel load_texel(const Texture& texture, const Int& index) {
    return Format::load_square(texture, index).top_left;
}

/// Gives the same result as the path below it, for packets in which some lookup reaches over an edge.
template <class Format>
[[gnu::noinline]] typename Format::Texel bilinear_at_edge(const Texture& texture, Int start, Tap x, Tap y,
                                                          const Sampler& sampler) {
    const auto row = [&](int which) {
        const Int first = start + y.wrapped_texel(which, sampler.wrap_v) * texture.pitch();
        return texels::blend(load_texel<Format>(texture, first + x.wrapped_texel(0, sampler.wrap_u)),
                             load_texel<Format>(texture, first + x.wrapped_texel(1, sampler.wrap_u)),
                             x.weight);
    };
    return texels::blend(row(0), row(1), y.weight);
}

/// `nearest` is null if no lane wants the nearest texel alone.
template <class Format>
TESSERA_INLINE typename Format::Texel bilinear(const Texture& texture, const Vec2& uv, Int level,
                                               const Sampler& sampler, const Mask* nearest) {
    const Tap x(uv.x, texture.width(), level, nearest);
    const Tap y(uv.y, texture.height(), level, nearest);
    const Int start = simd::look_up<Texture::max_levels>(texture.level_starts().data(), level);
    if (any((x.room() | y.room()) < 0)) [[unlikely]]
        return bilinear_at_edge<Format>(texture, start, x, y, sampler);
    const auto square = Format::load_square(texture, start + y.texel * texture.pitch() + x.texel);
    return texels::blend(texels::blend(square.top_left, square.top_right, x.weight),
                         texels::blend(square.bottom_left, square.bottom_right, x.weight), y.weight);
}

/// What a lookup reads, whatever the format: one level, and a share of the next.
struct Lookup {
    Vec2 uv;
    Int level, next_weight;
    Mask nearest;
    bool has_nearest;

    TESSERA_INLINE Lookup(const Texture& texture, const Vec2& at, Float lod, const Sampler& sampler)
        : uv(wrapped(at.x, sampler.wrap_u), wrapped(at.y, sampler.wrap_v)),
          nearest(false),
          has_nearest(sampler.minify == Filter::nearest || sampler.magnify == Filter::nearest) {
        if (has_nearest) {
            const Mask shrunk = lod > 0;
            nearest = (shrunk & (sampler.minify == Filter::nearest)) |
                      ((!shrunk) & (sampler.magnify == Filter::nearest));
        }
        Float exact = clamp(lod, 0, sampler.mip == MipFilter::none ? 0 : texture.levels() - 1);
        if (sampler.mip == MipFilter::nearest) exact = round(exact);
        const Int fixed = to_int_unchecked(exact * texels::whole_weight);
        level = fixed >> texels::weight_bits;
        next_weight = fixed & (texels::whole_weight - 1);
    }

    [[nodiscard]] const Mask* nearest_lanes() const { return has_nearest ? &nearest : nullptr; }
};

template <class Format>
[[gnu::noinline, gnu::flatten]] Vec4 trilinear(const Texture& texture, const Vec2& uv, const Float& lod,
                                               const Sampler& sampler) {
    const Lookup at(texture, uv, lod, sampler);
    auto texel = bilinear<Format>(texture, at.uv, at.level, sampler, at.nearest_lanes());
    if (const Mask blends = at.next_weight > 0; any(blends)) {
        const Int next = select(blends, at.level + 1, at.level);
        texel = texels::blend(texel, bilinear<Format>(texture, at.uv, next, sampler, at.nearest_lanes()),
                              at.next_weight);
    }
    return Format::to_color(texel);
}

/// Pixels are shaded in rows of 4 x 4 blocks, so the texels 4 pixels down will be wanted soon.
/// Asking for those on each block's diagonal now saves a wait for main memory in nearly every packet.
TESSERA_INLINE void prefetch_below(const Texture& texture, const Dual<Vec2>& uv, Float lod) {
    const Vec2 below = max(fract(fma(uv.dy, 4, uv.value)), 0);
    const Int x = to_int_unchecked(below.x * float(texture.width() - 1));
    const Int y = to_int_unchecked(below.y * float(texture.height() - 1));
    const std::ptrdiff_t texel_bytes = bytes_per_pixel(texture.format());
    const auto prefetch = [&](Float exact_level, int lane_step) __attribute__((always_inline)) {
        const Int level = to_int_unchecked(min(exact_level, texture.levels() - 1));
        const Int start = simd::look_up<Texture::max_levels>(texture.level_starts().data(), level);
        const auto indices = (start + (y >> level) * texture.pitch() + (x >> level)).lanes();
        for (int block = 0; block < lane_count; block += 16) {
            for (int lane = block; lane < block + 16; lane += lane_step) {
                const std::byte* address = texture.texels() + indices[lane] * texel_bytes;
                __builtin_prefetch(address, 0, 2);
                __builtin_prefetch(address + texture.pitch() * texel_bytes, 0, 2);
            }
        }
    };
    prefetch(lod, 5);
    // The next level of a large texture is itself too large to stay cached.
    if (texture.width() * texture.height() > 1024 * 1024) prefetch(lod + 1, 15);
}

TESSERA_INLINE Vec4 filtered(const Texture& texture, const Vec2& uv, const Float& lod,
                             const Sampler& sampler) {
    return texels::with_format(
        texture, [&]<class Format>(Format) { return trilinear<Format>(texture, uv, lod, sampler); });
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

TESSERA_INLINE Vec4 sample_at(const Texture& texture, const Vec2& uv, const Float& lod,
                              const Sampler& sampler) {
    if (sampler.wrap_u == Wrap::border || sampler.wrap_v == Wrap::border) {
        return filtered_with_border(texture, uv, lod, sampler);
    }
    return filtered(texture, uv, lod, sampler);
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

TESSERA_INLINE Int texel_index(const Texture& texture, Int x, Int y, int wanted_level) {
    const int level = std::clamp(wanted_level, 0, texture.levels() - 1);
    return texture.level_starts()[level] + clamp(x, 0, level_size(texture.width(), level) - 1) +
           clamp(y, 0, level_size(texture.height(), level) - 1) * texture.pitch();
}

}  // namespace

Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler) {
    const Vec2 size(texture.width(), texture.height());
    const Vec2 dx = uv.dx * size;
    const Vec2 dy = uv.dy * size;
    if (sampler.anisotropy > 1) return anisotropic(texture, uv, dot(dx, dx), dot(dy, dy), sampler);
    const Float lod = level_of_detail(max(dot(dx, dx), dot(dy, dy)));
    constexpr int texels_that_stay_cached = 256 * 256;
    if (texture.width() * texture.height() > texels_that_stay_cached) prefetch_below(texture, uv, lod);
    return sample_at(texture, uv.value, lod, sampler);
}

Vec4 sample_level(const Texture& texture, const Vec2& uv, Float level, const Sampler& sampler) {
    return sample_at(texture, uv, level, sampler);
}

Vec4 fetch(const Texture& texture, Int x, Int y, int level) {
    const Int index = texel_index(texture, x, y, level);
    return texels::with_format(
        texture, [&]<class Format>(Format) { return Format::to_color(load_texel<Format>(texture, index)); });
}

Int fetch_integer(const Texture& texture, Int x, Int y) {
    if (texture.format() != PixelFormat::r32u) throw Error("fetch_integer needs an r32u texture");
    return simd::gather1(reinterpret_cast<const std::int32_t*>(texture.texels()),
                         texel_index(texture, x, y, 0));
}

}  // namespace tessera
