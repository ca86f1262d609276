// How each texture format is loaded, blended and turned into floats.
#pragma once

#include <tessera/error.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/halves.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::texels {

/// Filter weights are fractions of 15 bits.
inline constexpr int weight_bits = 15;
inline constexpr int whole_weight = 1 << weight_bits;

/// Four 15-bit channels in two Ints. Filtering them as 16-bit integers does two channels per instruction.
struct Fixed {
    Int first, second;
};

TESSERA_INLINE Fixed blend(const Fixed& a, const Fixed& b, Int weight) {
    const Int halves = simd::in_both_halves(weight);
    return {simd::mix_halves(a.first, b.first, halves), simd::mix_halves(a.second, b.second, halves)};
}
/// A texel with no weight is left out, since an infinite one would turn its neighbours into NaN.
template <class Floats>
TESSERA_INLINE Floats blend(const Floats& a, const Floats& b, Int weight) {
    return select(weight == 0, a, mix(a, b, to_float(weight) * (1.0f / whole_weight)));
}

/// The 2 x 2 texels of a bilinear lookup.
template <class Texel>
struct Square {
    Texel top_left, top_right, bottom_left, bottom_right;
};

// `load_square` reads a texel with its neighbours to the right and below, as they lie in memory.

struct Rgba15 {
    using Texel = Fixed;  // (r, g) and (b, a)

    TESSERA_INLINE static Square<Fixed> load_square(const Texture& texture, Int index) {
        const auto [top, bottom] =
            simd::gather_rows<2>(texture.texels(), 2L * texture.pitch(), index + index);
        return {{top[0], top[1]}, {top[2], top[3]}, {bottom[0], bottom[1]}, {bottom[2], bottom[3]}};
    }
    TESSERA_INLINE static Vec4 to_color(const Fixed& t) {
        return Vec4(to_float(t.first & 0xffff), to_float(t.first >> 16), to_float(t.second & 0xffff),
                    to_float(t.second >> 16)) *
               (1.0f / 32767);
    }
};

struct Rgba8 {
    using Texel = Fixed;  // (r, b) and (g, a), each times 128

    TESSERA_INLINE static Fixed widen(Int bytes) {
        return {(bytes << 7) & 0x7f807f80, (bytes >> 1) & 0x7f807f80};
    }
    TESSERA_INLINE static Square<Fixed> load_square(const Texture& texture, Int index) {
        const auto [top, bottom] = simd::gather_rows<2>(texture.texels(), texture.pitch(), index);
        return {widen(top[0]), widen(top[1]), widen(bottom[0]), widen(bottom[1])};
    }
    TESSERA_INLINE static Vec4 to_color(const Fixed& t) {
        return Vec4(to_float(t.first & 0xffff), to_float(t.second & 0xffff), to_float(t.first >> 16),
                    to_float(t.second >> 16)) *
               (1.0f / (255 * 128));
    }
};

struct R32f {
    using Texel = Float;

    TESSERA_INLINE static Square<Float> load_square(const Texture& texture, Int index) {
        const auto [top, bottom] = simd::gather_rows<2>(texture.texels(), texture.pitch(), index);
        return {as_float(top[0]), as_float(top[1]), as_float(bottom[0]), as_float(bottom[1])};
    }
    TESSERA_INLINE static Vec4 to_color(Float t) { return {t, t, t, 1}; }
};

struct Rgba32f {
    using Texel = Vec4;

    TESSERA_INLINE static Vec4 as_texel(const std::array<Int, 4>& words) {
        return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
    }
    TESSERA_INLINE static Square<Vec4> load_square(const Texture& texture, Int index) {
        const auto left = simd::gather_rows<2>(texture.texels(), 4L * texture.pitch(), index << 2);
        const auto right =
            simd::gather_rows<2>(texture.texels() + sizeof(glm::vec4), 4L * texture.pitch(), index << 2);
        return {as_texel(left[0]), as_texel(right[0]), as_texel(left[1]), as_texel(right[1])};
    }
    TESSERA_INLINE static Vec4 to_color(const Vec4& t) { return t; }
};

/// The bilinear mean of the square at `index`.
template <class Format>
TESSERA_INLINE typename Format::Texel blend_square(Format /*format*/, const Texture& texture, Int index,
                                                   Int across, Int down) {
    const auto square = Format::load_square(texture, index);
    return blend(blend(square.top_left, square.top_right, across),
                 blend(square.bottom_left, square.bottom_right, across), down);
}
template <class Format>
[[gnu::noinline]] typename Format::Texel load_texel(Format /*format*/, const Texture& texture,
                                                    const Int& index) {
    return Format::load_square(texture, index).top_left;
}

/// A colour texture with a data texture of the same layout, read as one so that they share every address and
/// weight.
struct ColorWithData {
    using Texel = std::array<Fixed, 2>;
    const Texture* data;

    TESSERA_INLINE static std::array<Vec4, 2> to_color(const Texel& t) {
        return {Rgba15::to_color(t[0]), Rgba8::to_color(t[1])};
    }
};

TESSERA_INLINE ColorWithData::Texel blend(const ColorWithData::Texel& a, const ColorWithData::Texel& b,
                                          Int weight) {
    return {blend(a[0], b[0], weight), blend(a[1], b[1], weight)};
}
TESSERA_INLINE ColorWithData::Texel blend_square(ColorWithData both, const Texture& color, Int index,
                                                 Int across, Int down) {
    return {blend_square(Rgba15(), color, index, across, down),
            blend_square(Rgba8(), *both.data, index, across, down)};
}
TESSERA_INLINE ColorWithData::Texel load_texel(ColorWithData both, const Texture& color, const Int& index) {
    return {load_texel(Rgba15(), color, index), load_texel(Rgba8(), *both.data, index)};
}

/// Calls `read` with the struct above that matches the texture.
template <class Read>
TESSERA_INLINE Vec4 with_format(const Texture& texture, Read read) {
    switch (texture.format()) {
        case PixelFormat::rgba15: return read(Rgba15());
        case PixelFormat::rgba8: return read(Rgba8());
        case PixelFormat::rgba32f: return read(Rgba32f());
        case PixelFormat::r32f: return read(R32f());
        default: throw Error("an r32u texture can only be read with fetch_integer");
    }
}

}  // namespace tessera::texels
