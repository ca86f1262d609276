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

/// The two texels that a filter blends along one axis of one level.
struct AxisTaps {
    Int first;
    /// Where `first` is the last texel, the second is `after_last` rather than the next in memory.
    Mask at_end;
    Int after_last;
    Float weight;
};

TESSERA_INLINE Float texel_position(Float t, Float size, Mask nearest) {
    const Float position = fma(t, size, -0.5f);
    return any(nearest) ? select(nearest, floor(t * size), position) : position;
}

TESSERA_INLINE AxisTaps axis_taps(Float t, Int size, Wrap wrap, Mask nearest) {
    const Int last = size - 1;
    Float position = texel_position(t, to_float(size), nearest);
    if (wrap != Wrap::repeat) position = clamp(position, 0, to_float(last));
    const Float base = floor(position);
    Int first = min(round_to_int(base), last);
    first = select(first < 0, last, first);
    return {first, first == last, wrap == Wrap::repeat ? Int(0) : last, position - base};
}

TESSERA_INLINE Int level_size(int size, Int level) { return max(Int(size) >> level, 1); }

template <class Format>
TESSERA_INLINE typename Format::Texel bilinear(const Texture& texture, const Vec2& uv, Int level,
                                               const Sampler& sampler, Mask nearest) {
    const AxisTaps x = axis_taps(uv.x, level_size(texture.width(), level), sampler.wrap_u, nearest);
    const AxisTaps y = axis_taps(uv.y, level_size(texture.height(), level), sampler.wrap_v, nearest);
    const Int start = simd::look_up<Texture::max_levels>(texture.level_starts().data(), level);
    const Int pitch = simd::look_up<Texture::max_levels>(texture.level_pitches().data(), level);
    const Int top_row = start + y.first * pitch;
    const Int bottom_row =
        select(y.at_end, sampler.wrap_v == Wrap::repeat ? start : top_row, top_row + pitch);

    auto top = Format::load_pair(texture.texels(), top_row + x.first);
    auto bottom = Format::load_pair(texture.texels(), bottom_row + x.first);
    if (any(x.at_end)) [[unlikely]] {
        top.right =
            select(x.at_end, Format::load_pair(texture.texels(), top_row + x.after_last).left, top.right);
        bottom.right = select(x.at_end, Format::load_pair(texture.texels(), bottom_row + x.after_last).left,
                              bottom.right);
    }
    return mix(mix(top.left, top.right, x.weight), mix(bottom.left, bottom.right, x.weight), y.weight);
}

/// How much of a lookup falls on the image rather than on its border.
Float share_inside(const Texture& texture, const Vec2& uv, Int level, const Sampler& sampler, Mask nearest) {
    const auto along = [&](Float t, int full_size, Wrap wrap) -> Float {
        if (wrap != Wrap::border) return 1;
        const Float size = to_float(level_size(full_size, level));
        const Float position = texel_position(t, size, nearest);
        return saturate(min(position + 1, size - position));
    };
    return along(uv.x, texture.width(), sampler.wrap_u) * along(uv.y, texture.height(), sampler.wrap_v);
}

/// What a lookup reads, whatever the format: one level, and a share of the next.
struct Lookup {
    Vec2 uv;
    Int level;
    Float next_share;
    Mask nearest;
};

TESSERA_INLINE Lookup plan_lookup(const Texture& texture, const Vec2& uv, Float lod, const Sampler& sampler) {
    Mask nearest = false;
    if (sampler.minify == Filter::nearest) nearest |= lod > 0;
    if (sampler.magnify == Filter::nearest) nearest |= !(lod > 0);
    Float level = clamp(lod, 0, sampler.mip == MipFilter::none ? 0 : texture.levels() - 1);
    if (sampler.mip == MipFilter::nearest) level = round(level);
    const Float base = floor(level);
    return {{wrapped(uv.x, sampler.wrap_u), wrapped(uv.y, sampler.wrap_v)},
            round_to_int(base),
            level - base,
            nearest};
}

template <class Format>
[[gnu::noinline, gnu::flatten]] Vec4 trilinear(const Texture& texture, const Vec2& uv, const Float& lod,
                                               const Sampler& sampler) {
    const Lookup at = plan_lookup(texture, uv, lod, sampler);
    auto texel = bilinear<Format>(texture, at.uv, at.level, sampler, at.nearest);
    if (const Mask blends = at.next_share > 0; any(blends)) {
        const Int next = select(blends, at.level + 1, at.level);
        texel = mix(texel, bilinear<Format>(texture, at.uv, next, sampler, at.nearest), at.next_share);
    }
    return Format::to_color(texel);
}

TESSERA_INLINE Vec4 filtered(const Texture& texture, const Vec2& uv, const Float& lod,
                             const Sampler& sampler) {
    return texels::with_format(
        texture, [&]<class Format>(Format) { return trilinear<Format>(texture, uv, lod, sampler); });
}

/// Each level fades to the border over its own last half texel, so the two are filtered apart.
[[gnu::noinline]] Vec4 filtered_with_border(const Texture& texture, const Vec2& uv, const Float& lod,
                                            const Sampler& sampler) {
    const Lookup at = plan_lookup(texture, uv, lod, sampler);
    const auto at_level = [&](Int level) {
        const Vec4 color =
            filtered(texture, uv, select(level == 0, min(lod, 1e-9f), to_float(level)), sampler);
        return mix(Vec4(sampler.border), color, share_inside(texture, at.uv, level, sampler, at.nearest));
    };
    return mix(at_level(at.level), at_level(min(at.level + 1, texture.levels() - 1)), at.next_share);
}

TESSERA_INLINE Vec4 sample_at(const Texture& texture, const Vec2& uv, const Float& lod,
                              const Sampler& sampler) {
    if (sampler.wrap_u == Wrap::border || sampler.wrap_v == Wrap::border) {
        return filtered_with_border(texture, uv, lod, sampler);
    }
    return filtered(texture, uv, lod, sampler);
}

/// Averages lookups spaced along the long side of the footprint, each as wide as its short side.
[[gnu::noinline]] Vec4 anisotropic(const Texture& texture, const Dual<Vec2>& uv, Float dx_squared,
                                   Float dy_squared, const Sampler& sampler) {
    const Float long_squared = max(dx_squared, dy_squared);
    const Float short_squared = max(min(dx_squared, dy_squared), 1);
    // A slight stretch, as on any surface not exactly facing the camera, is not worth a second lookup.
    const Float taps =
        clamp(ceil(sqrt(long_squared / short_squared) - 0.1f), 1, std::min(sampler.anisotropy, 16));
    const Float lod = 0.5f * log2(long_squared / square(taps));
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
           clamp(y, 0, level_size(texture.height(), level) - 1) * texture.level_pitches()[level];
}

}  // namespace

Vec4 sample(const Texture& texture, const Dual<Vec2>& uv, const Sampler& sampler) {
    const Vec2 size(texture.width(), texture.height());
    const Vec2 dx = uv.dx * size;
    const Vec2 dy = uv.dy * size;
    if (sampler.anisotropy > 1) return anisotropic(texture, uv, dot(dx, dx), dot(dy, dy), sampler);
    return sample_at(texture, uv.value, 0.5f * log2(max(max(dot(dx, dx), dot(dy, dy)), 1)), sampler);
}

Vec4 sample_level(const Texture& texture, const Vec2& uv, Float level, const Sampler& sampler) {
    return sample_at(texture, uv, level, sampler);
}

Vec4 fetch(const Texture& texture, Int x, Int y, int level) {
    const Int index = texel_index(texture, x, y, level);
    return texels::with_format(texture, [&]<class Format>(Format) {
        return Format::to_color(Format::load_pair(texture.texels(), index).left);
    });
}

Int fetch_integer(const Texture& texture, Int x, Int y) {
    if (texture.format() != PixelFormat::r32u) throw Error("fetch_integer needs an r32u texture");
    return simd::gather1(reinterpret_cast<const std::int32_t*>(texture.texels()),
                         texel_index(texture, x, y, 0));
}

}  // namespace tessera
