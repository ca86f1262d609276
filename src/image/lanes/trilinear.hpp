// Bilinear and trilinear filtering at a given level of detail, for any format in texels.hpp.
#pragma once

#include <tessera/image/address_cache.hpp>
#include <tessera/image/sampler.hpp>

#include "image/lanes/texels.hpp"

namespace tessera::inline TESSERA_ISA::texels {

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

    /// Negative if either texel lies outside the level. Only its sign means anything.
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

/// What a lookup reads, whatever the format: one level, and a share of the next.
struct Lookup {
    /// The size of level 0.
    glm::ivec2 size;
    Vec2 uv;
    Int level, next_weight;
    Mask nearest;
    bool has_nearest;

    TESSERA_INLINE Lookup(const Texture& texture, const Vec2& at, Float lod, const Sampler& sampler)
        : size(texture.width(), texture.height()),
          uv(wrapped(at.x, sampler.wrap_u), wrapped(at.y, sampler.wrap_v)),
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

/// Finds texels in a texture that has whole levels.
class LevelLookup {
public:
    TESSERA_INLINE explicit LevelLookup(const Texture& texture) : texture_(texture) {}

    [[nodiscard]] TESSERA_INLINE int pitch() const { return texture_.pitch(); }
    [[nodiscard]] TESSERA_INLINE Int index_of(Int level, Int x, Int y) const {
        return simd::look_up<Texture::max_levels>(texture_.level_starts().data(), level) + y * pitch() + x;
    }

private:
    const Texture& texture_;
};

/// `layout` is a LevelLookup or a BlockLookup. BilinearTexels::below is left out unless `next_row` is given:
/// the change in coordinates from one row of pixels to the next.
template <class Layout>
TESSERA_INLINE void find_squares(BilinearTexels& squares, Layout& layout, const Lookup& at, Int level,
                                 const Sampler& sampler, const Vec2* next_row) {
    const Tap x(at.uv.x, at.size.x, level, at.nearest_lanes());
    const Tap y(at.uv.y, at.size.y, level, at.nearest_lanes());
    squares.across = x.weight;
    squares.down = y.weight;
    squares.at_edge = ((x.room() | y.room()) < 0).bits();
    Int top_left;
    if (squares.at_edge == 0) [[likely]] {
        top_left = layout.index_of(level, x.texel, y.texel);
        squares.corners[0].set(top_left);
    } else {
        const std::array columns{x.wrapped_texel(0, sampler.wrap_u), x.wrapped_texel(1, sampler.wrap_u)};
        const std::array rows{y.wrapped_texel(0, sampler.wrap_v), y.wrapped_texel(1, sampler.wrap_v)};
        top_left = layout.index_of(level, columns[0], rows[0]);
        squares.corners[0].set(top_left);
        squares.corners[1].set(layout.index_of(level, columns[1], rows[0]));
        squares.corners[2].set(layout.index_of(level, columns[0], rows[1]));
        squares.corners[3].set(layout.index_of(level, columns[1], rows[1]));
    }
    if (next_row == nullptr) return;
    const Vec2 step = *next_row * 4 * Vec2(to_float(x.size), to_float(y.size));
    squares.below.set(top_left + to_int_unchecked(fma(round(step.y), layout.pitch(), step.x)));
}

template <class Layout>
TESSERA_INLINE void find_levels(TrilinearTexels& levels, Layout& layout, const Lookup& at,
                                const Sampler& sampler, const Vec2* next_row) {
    const Mask blends = at.next_weight > 0;
    levels.next_weight = at.next_weight;
    levels.blending_lanes = blends.bits();
    find_squares(levels.fine, layout, at, at.level, sampler, next_row);
    if (levels.blending_lanes != 0)
        find_squares(levels.coarse, layout, at, select(blends, at.level + 1, at.level), sampler, next_row);
}

/// Gives the same result as Source::blend_square, with each texel loaded on its own.
template <class Source>
[[gnu::noinline]] typename Source::Texel bilinear_at_edge(Source source, const BilinearTexels& squares,
                                                          int part) {
    std::array<typename Source::Texel, 4> texels;
#pragma GCC unroll 1
    for (int i = 0; i < 4; ++i) texels[i] = source.load(squares.corners[i].part(part));
    const PartInt across = part_of(squares.across, part);
    return blend(blend(texels[0], texels[1], across), blend(texels[2], texels[3], across),
                 part_of(squares.down, part));
}

template <class Source>
TESSERA_INLINE typename Source::Texel bilinear(const Source& source, const BilinearTexels& squares,
                                               int part) {
    if (simd::count_in_part(squares.at_edge, part) > 0) [[unlikely]]
        return bilinear_at_edge(source, squares, part);
    return source.blend_square(squares.corners[0].part(part), part_of(squares.across, part),
                               part_of(squares.down, part));
}

/// All addresses are found first, so that no load has to wait for its own.
template <class Source>
[[gnu::noinline, gnu::flatten]] Vec4 blend_levels(Source source, const TrilinearTexels& levels) {
    Vec4 color;
#pragma GCC unroll 1
    for (int part = 0; part < simd::part_count; ++part) {
        auto texel = bilinear(source, levels.fine, part);
        if (simd::count_in_part(levels.blending_lanes, part) > 0)
            texel = blend(texel, bilinear(source, levels.coarse, part), part_of(levels.next_weight, part));
        Source::store(color, part, texel);
    }
    return color;
}

}  // namespace tessera::inline TESSERA_ISA::texels
