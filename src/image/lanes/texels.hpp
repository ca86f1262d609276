// How each texture format is loaded, blended and turned into floats, a register of lanes at a time.
#pragma once

#include <tessera/error.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/detail/halves.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::inline TESSERA_ISA::texels {

using simd::PartFloat;
using simd::PartInt;

/// Filter weights are fractions of 15 bits.
inline constexpr int weight_bits = 15;
inline constexpr int whole_weight = 1 << weight_bits;

/// Four 15-bit channels in two words. Filtering them as 16-bit integers does two channels per instruction.
struct Fixed {
    PartInt first, second;
};
struct Channels {
    PartFloat r, g, b, a;
};

TESSERA_INLINE Fixed blend(const Fixed& a, const Fixed& b, PartInt weight) {
    const PartInt halves = simd::in_both_halves(weight);
    return {simd::mix_halves(a.first, b.first, halves), simd::mix_halves(a.second, b.second, halves)};
}
/// A texel with no weight is left out, since an infinite one would turn its neighbours into NaN.
template <class Floats, class Ints>
TESSERA_INLINE Floats blend(const Floats& a, const Floats& b, Ints weight) {
    return select(weight == 0, a, fma(b - a, to_float(weight) * (1.0f / whole_weight), a));
}
TESSERA_INLINE Channels blend(const Channels& x, const Channels& y, PartInt weight) {
    return {blend(x.r, y.r, weight), blend(x.g, y.g, weight), blend(x.b, y.b, weight),
            blend(x.a, y.a, weight)};
}

TESSERA_INLINE void set_part(Vec4& color, int part, const Channels& channels) {
    set_part(color.x, part, channels.r);
    set_part(color.y, part, channels.g);
    set_part(color.z, part, channels.b);
    set_part(color.w, part, channels.a);
}
TESSERA_INLINE Channels scaled(PartInt r, PartInt g, PartInt b, PartInt a, float scale) {
    return {to_float(r) * scale, to_float(g) * scale, to_float(b) * scale, to_float(a) * scale};
}

/// The 16 bytes that start at a texel.
using Words = std::array<PartInt, 4>;

// Each format's `texel` picks one of the first texels out of those. A texel is a `Stored` in memory.

struct Rgba15 {
    using Stored = std::uint64_t;
    using Texel = Fixed;  // (r, g) and (b, a)

    TESSERA_INLINE static Fixed texel(const Words& words, int which) {
        return {words[2 * which], words[2 * which + 1]};
    }
    TESSERA_INLINE static Channels to_color(const Fixed& t) {
        return scaled(t.first & 0xffff, t.first >> 16, t.second & 0xffff, t.second >> 16, 1.0f / 32767);
    }
};

struct Rgba8 {
    using Stored = std::uint32_t;
    using Texel = Fixed;  // (r, b) and (g, a), each times 128

    TESSERA_INLINE static Fixed texel(const Words& words, int which) {
        return {(words[which] << 7) & 0x7f807f80, (words[which] >> 1) & 0x7f807f80};
    }
    TESSERA_INLINE static Channels to_color(const Fixed& t) {
        return scaled(t.first & 0xffff, t.second & 0xffff, t.first >> 16, t.second >> 16, 1.0f / (255 * 128));
    }
};

struct R32f {
    using Stored = float;
    using Texel = PartFloat;

    TESSERA_INLINE static PartFloat texel(const Words& words, int which) { return as_float(words[which]); }
    TESSERA_INLINE static Channels to_color(PartFloat t) { return {t, t, t, 1}; }
};

struct Rgba32f {
    using Stored = glm::vec4;
    using Texel = Channels;

    TESSERA_INLINE static Channels texel(const Words& words, int /*which*/) {
        return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
    }
    TESSERA_INLINE static Channels to_color(const Channels& t) { return t; }
};

/// A texture, read in its format.
template <class Format>
class Source {
public:
    using Texel = typename Format::Texel;

    TESSERA_INLINE explicit Source(const Texture& texture)
        : texels_(reinterpret_cast<const Stored*>(texture.texels())), pitch_(texture.pitch()) {}

    [[nodiscard]] TESSERA_INLINE Texel load(const std::uint32_t* indices) const {
        return Format::texel(simd::QuadReader<Stored, 1>(texels_).gather(indices)[0], 0);
    }
    /// The bilinear mean of the 2 x 2 texels that start at each index.
    [[nodiscard]] TESSERA_INLINE Texel blend_square(const std::uint32_t* indices, PartInt across,
                                                    PartInt down) const {
        const auto left = simd::QuadReader<Stored, 2>(texels_, pitch_).gather(indices);
        const auto right =
            sizeof(Stored) <= 8 ? left : simd::QuadReader<Stored, 2>(texels_ + 1, pitch_).gather(indices);
        return blend(blend(Format::texel(left[0], 0), Format::texel(right[0], 1), across),
                     blend(Format::texel(left[1], 0), Format::texel(right[1], 1), across), down);
    }
    /// Asks for the two rows of the square that starts at an index, which need not be valid.
    TESSERA_INLINE void prefetch_square(std::uint32_t index) const {
        __builtin_prefetch(texels_ + index);
        __builtin_prefetch(texels_ + pitch_ + index);
    }
    TESSERA_INLINE static void store(Vec4& color, int part, const Texel& texel) {
        set_part(color, part, Format::to_color(texel));
    }

private:
    using Stored = typename Format::Stored;

    const Stored* texels_;
    std::ptrdiff_t pitch_;
};

/// Calls `read` with the Source that suits the texture.
template <class Read>
TESSERA_INLINE Vec4 with_source(const Texture& texture, Read read) {
    switch (texture.format()) {
        case PixelFormat::rgba15: return read(Source<Rgba15>(texture));
        case PixelFormat::rgba8: return read(Source<Rgba8>(texture));
        case PixelFormat::rgba32f: return read(Source<Rgba32f>(texture));
        case PixelFormat::r32f: return read(Source<R32f>(texture));
        default: throw Error("an r32u texture can only be read with fetch_integer");
    }
}

}  // namespace tessera::inline TESSERA_ISA::texels
