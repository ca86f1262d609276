// Between linear colours in lanes and the 32-bit words of each target format.
#pragma once

#include <algorithm>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/detail/draw.hpp>

#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {

template <PixelFormat Format>
using PixelWords = std::array<Int, bytes_per_pixel(Format) / 4>;

constexpr bool holds_fixed_point(PixelFormat format) {
    return format == PixelFormat::srgb8 || format == PixelFormat::rgba8 || format == PixelFormat::rgba15;
}

/// For values in [0, 1]. A polynomial in the square root is within 0.04 of an 8-bit level.
TESSERA_INLINE Float encode_srgb(Float linear) {
    const Float curve = polynomial(sqrt(linear), -0.0422327149f, 1.57528542f, -1.8995696f, 3.89871118f,
                                   -5.00355466f, 3.41895223f, -0.947740652f);
    return select(linear > 0.0031308f, curve, linear * 12.92f);
}

TESSERA_INLINE Float decode_srgb(Float encoded) {
    return select(encoded > 0.04045f, pow((encoded + 0.055f) * (1 / 1.055f), 2.4f), encoded * (1 / 12.92f));
}

/// The nearest integer to value * scale in the low 22 bits, and junk above them.
TESSERA_INLINE Int quantized(Float value, float scale) {
    return as_int(fma(value, scale, simd::rounding_shift));
}

/// Formats of 8 or 15 bits expect channels in [0, 1].
template <PixelFormat Format>
TESSERA_INLINE PixelWords<Format> encode(const Vec4& c) {
    if constexpr (Format == PixelFormat::srgb8) {
        return encode<PixelFormat::rgba8>({encode_srgb(c.x), encode_srgb(c.y), encode_srgb(c.z), c.w});
    } else if constexpr (Format == PixelFormat::rgba8) {
        return {((quantized(c.x, 255) | quantized(c.y, 255) << 8) & 0xffff) | quantized(c.z, 255) << 16 |
                quantized(c.w, 255) << 24};
    } else if constexpr (Format == PixelFormat::rgba15) {
        return {(quantized(c.x, 32767) & 0xffff) | quantized(c.y, 32767) << 16,
                (quantized(c.z, 32767) & 0xffff) | quantized(c.w, 32767) << 16};
    } else if constexpr (Format == PixelFormat::rgba32f) {
        return {as_int(c.x), as_int(c.y), as_int(c.z), as_int(c.w)};
    } else {
        return {as_int(c.x)};
    }
}

template <PixelFormat Format>
TESSERA_INLINE Vec4 decode(const std::array<Int, 4>& words) {
    if constexpr (Format == PixelFormat::srgb8) {
        const Vec4 c = decode<PixelFormat::rgba8>(words);
        return {decode_srgb(c.x), decode_srgb(c.y), decode_srgb(c.z), c.w};
    } else if constexpr (Format == PixelFormat::rgba8) {
        const auto byte = [&](int i) { return to_float((words[0] >> (8 * i)) & 255); };
        return Vec4(byte(0), byte(1), byte(2), byte(3)) / 255;
    } else if constexpr (Format == PixelFormat::rgba15) {
        return Vec4(to_float(words[0] & 0xffff), to_float(words[0] >> 16), to_float(words[1] & 0xffff),
                    to_float(words[1] >> 16)) /
               32767;
    } else if constexpr (Format == PixelFormat::rgba32f) {
        return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
    } else {
        return {as_float(words[0]), 0, 0, 1};
    }
}

/// The two steps from shaded values to a target's words. Samples are averaged between them.
template <PixelFormat Format>
struct Encoder {
    static constexpr int words = bytes_per_pixel(Format) / 4;
    static constexpr bool is_fixed_point = holds_fixed_point(Format);

    Finish finish;
    bool unpremultiplies;

    [[nodiscard]] TESSERA_INLINE Vec4 finished(Vec4 color) const {
        if (finish.apply != nullptr) {
            Vec4 changed = color;
            finish.apply(finish.function, changed);
            color = changed;
        }
        return is_fixed_point ? saturate(color) : color;
    }
    TESSERA_INLINE void pack(Vec4 color, std::int32_t* out) const {
        if (unpremultiplies && any(color.w < 1)) {
            const Vec3 straight = color.rgb() * select((color.w > 0) & (color.w < 1), 1 / color.w, 1);
            color = {is_fixed_point ? saturate(straight) : straight, color.w};
        }
        simd::store_interleaved<words>(encode<Format>(color).data(), out);
    }
    [[gnu::noinline]] void pack_some(const Vec4& color, Mask wanted, std::int32_t* out) const {
        std::array<std::int32_t, std::size_t{lane_count} * words> packed;
        pack(color, packed.data());
        for (const int lane : SetBits(wanted.bits())) {
            const int first = lane * words;
            std::copy_n(&packed[first], words, out + first);
        }
    }
};

/// Calls use.template operator()<Format>().
template <class Use>
void with_pixel_format(PixelFormat format, Use use) {
    switch (format) {
        case PixelFormat::srgb8: return use.template operator()<PixelFormat::srgb8>();
        case PixelFormat::rgba8: return use.template operator()<PixelFormat::rgba8>();
        case PixelFormat::rgba15: return use.template operator()<PixelFormat::rgba15>();
        case PixelFormat::rgba32f: return use.template operator()<PixelFormat::rgba32f>();
        case PixelFormat::r32f: return use.template operator()<PixelFormat::r32f>();
        case PixelFormat::r32u: return use.template operator()<PixelFormat::r32u>();
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
