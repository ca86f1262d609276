// Bilinear and trilinear filtering at a given level of detail, for any format in texels.hpp.
#pragma once

#include <tessera/image/sampler.hpp>

#include "image/lanes/texels.hpp"

namespace tessera::texels {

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
        constexpr int half = whole_weight / 2;
        Int position = to_int_unchecked(fma(t * whole_weight, to_float(size), -half));
        if (nearest != nullptr) position = select(*nearest, (position + half) & -whole_weight, position);
        texel = position >> weight_bits;
        weight = position & (whole_weight - 1);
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
        const Float position = fma(to_float(weight), 1.0f / whole_weight, to_float(texel));
        return saturate(min(position + 1, to_float(size) - position));
    }
};

/// Gives the same result as the path below it, for packets in which some lookup reaches over an edge.
template <class Format>
[[gnu::noinline]] typename Format::Texel bilinear_at_edge(Format format, const Texture& texture, Int start,
                                                          Tap x, Tap y, const Sampler& sampler) {
    const auto row = [&](int which) {
        const Int first = start + y.wrapped_texel(which, sampler.wrap_v) * texture.pitch();
        return blend(load_texel(format, texture, first + x.wrapped_texel(0, sampler.wrap_u)),
                     load_texel(format, texture, first + x.wrapped_texel(1, sampler.wrap_u)), x.weight);
    };
    return blend(row(0), row(1), y.weight);
}

/// `nearest` is null if no lane wants the nearest texel alone.
template <class Format>
TESSERA_INLINE typename Format::Texel bilinear(Format format, const Texture& texture, const Vec2& uv,
                                               Int level, const Sampler& sampler, const Mask* nearest) {
    const Tap x(uv.x, texture.width(), level, nearest);
    const Tap y(uv.y, texture.height(), level, nearest);
    const Int start = simd::look_up<Texture::max_levels>(texture.level_starts().data(), level);
    if (any((x.room() | y.room()) < 0)) [[unlikely]]
        return bilinear_at_edge(format, texture, start, x, y, sampler);
    return blend_square(format, texture, start + y.texel * texture.pitch() + x.texel, x.weight, y.weight);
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
        const Int fixed = to_int_unchecked(exact * whole_weight);
        level = fixed >> weight_bits;
        next_weight = fixed & (whole_weight - 1);
    }

    [[nodiscard]] const Mask* nearest_lanes() const { return has_nearest ? &nearest : nullptr; }
};

template <class Format>
[[gnu::noinline, gnu::flatten]] auto trilinear(Format format, const Texture& texture, const Vec2& uv,
                                               const Float& lod, const Sampler& sampler) {
    const Lookup at(texture, uv, lod, sampler);
    auto texel = bilinear(format, texture, at.uv, at.level, sampler, at.nearest_lanes());
    if (const Mask blends = at.next_weight > 0; any(blends)) {
        const Int next = select(blends, at.level + 1, at.level);
        texel =
            blend(texel, bilinear(format, texture, at.uv, next, sampler, at.nearest_lanes()), at.next_weight);
    }
    return Format::to_color(texel);
}

}  // namespace tessera::texels
