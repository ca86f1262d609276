// How each texture format is loaded, blended and turned into floats.
// `load_pair` reads a texel and its right-hand neighbour, which lie side by side in memory.
#pragma once

#include <tessera/error.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/halves.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::texels {

/// Four 15-bit channels in two Ints. Filtering them as 16-bit integers does two channels per instruction.
struct Fixed {
    Int first, second;

    TESSERA_INLINE friend Fixed mix(const Fixed& a, const Fixed& b, Float weight) {
        const Int halves = simd::weight_in_halves(weight);
        return {simd::mix_halves(a.first, b.first, halves), simd::mix_halves(a.second, b.second, halves)};
    }
    TESSERA_INLINE friend Fixed select(Mask mask, const Fixed& yes, const Fixed& no) {
        return {select(mask, yes.first, no.first), select(mask, yes.second, no.second)};
    }
};

template <class Texel>
struct Pair {
    Texel left, right;
};

struct Rgba15 {
    using Texel = Fixed;  // (r, g) and (b, a)

    TESSERA_INLINE static Pair<Fixed> load_pair(const std::byte* texels, Int index) {
        const auto words = simd::gather4(texels, index + index);
        return {{words[0], words[1]}, {words[2], words[3]}};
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
    TESSERA_INLINE static Pair<Fixed> load_pair(const std::byte* texels, Int index) {
        const auto words = simd::gather4(texels, index);
        return {widen(words[0]), widen(words[1])};
    }
    TESSERA_INLINE static Vec4 to_color(const Fixed& t) {
        return Vec4(to_float(t.first & 0xffff), to_float(t.second & 0xffff), to_float(t.first >> 16),
                    to_float(t.second >> 16)) *
               (1.0f / (255 * 128));
    }
};

struct R32f {
    using Texel = Float;

    TESSERA_INLINE static Pair<Float> load_pair(const std::byte* texels, Int index) {
        const auto words = simd::gather4(texels, index);
        return {as_float(words[0]), as_float(words[1])};
    }
    TESSERA_INLINE static Vec4 to_color(Float t) { return {t, t, t, 1}; }
};

struct Rgba32f {
    using Texel = Vec4;

    TESSERA_INLINE static Vec4 load(const std::byte* texels, Int index) {
        const auto words = simd::gather4(texels, index << 2);
        return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
    }
    TESSERA_INLINE static Pair<Vec4> load_pair(const std::byte* texels, Int index) {
        return {load(texels, index), load(texels, index + 1)};
    }
    TESSERA_INLINE static Vec4 to_color(const Vec4& t) { return t; }
};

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
