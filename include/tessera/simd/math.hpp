// GLSL's functions on Float. The transcendental ones are minimax polynomials built from exactly rounded
// operations, so that every machine gets the same bits.
#pragma once

#include <numbers>

#include <tessera/simd/packet.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

inline constexpr float pi = std::numbers::pi_v<float>;

/// c0 + c1 x + c2 x^2 + ...
template <class Lanes, class... Rest>
TESSERA_INLINE Lanes polynomial(Lanes x, float c0, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return c0;
    } else {
        return fma(polynomial(x, rest...), x, c0);
    }
}

/// Clamped to [0, 1]; NaN gives 0.
TESSERA_INLINE Float saturate(Float x) { return clamp(x, 0, 1); }
TESSERA_INLINE Float square(Float x) { return x * x; }
TESSERA_INLINE Float fract(Float x) { return x - floor(x); }
TESSERA_INLINE Float mod(Float x, Float period) { return fma(-floor(x / period), period, x); }
TESSERA_INLINE Float mix(Float a, Float b, Float weight) { return fma(b - a, weight, a); }
TESSERA_INLINE Float sign(Float x) { return select(x > 0, 1, select(x < 0, -1.0f, 0.0f)); }
TESSERA_INLINE Float step(Float edge, Float x) { return select(x < edge, 0.0f, 1.0f); }
TESSERA_INLINE Float smoothstep(Float from, Float to, Float x) {
    const Float t = saturate((x - from) / (to - from));
    return t * t * fma(t, -2, 3);
}
TESSERA_INLINE Mask is_finite(Float x) { return abs(x) <= 3.4028235e38f; }

/// For normal x > 0. Relative error 1e-6, even near 1, so that high powers stay accurate.
TESSERA_INLINE Float log2(Float x) {
    // Splits x into 2^exponent times a value in [sqrt 1/2, sqrt 2).
    constexpr int root_half_bits = 0x3f3504f3;
    const Int exponent = (as_int(x) - root_half_bits) >> 23;
    const Float f = as_float(as_int(x) - (exponent << 23)) - 1;
    return fma(f,
               polynomial(f, 1.44269645f, -0.72136358f, 0.480626727f, -0.35937141f, 0.29570004f,
                          -0.269322906f, 0.171626032f),
               to_float(exponent));
}

/// Relative error 2e-7. x is clamped to [-125, 127].
TESSERA_INLINE Float exp2(Float x) {
    const Float limited = clamp(x, -125, 127);
    const Float shifted = limited + simd::rounding_shift;
    const Float f = limited - (shifted - simd::rounding_shift);
    const Float power =
        polynomial(f, 1.0f, 0.693146978f, 0.24022242f, 0.0555073376f, 0.00967151798f, 0.00132647423f);
    return as_float(as_int(power) + (as_int(shifted) << 23));
}

TESSERA_INLINE Float exp(Float x) { return exp2(x * std::numbers::log2e_v<float>); }
TESSERA_INLINE Float log(Float x) { return log2(x) * std::numbers::ln2_v<float>; }

/// 0 where base <= 0, and where the result is below 2^-60: products of anything smaller would be
/// subnormal, which some processors handle a hundred times more slowly.
TESSERA_INLINE Float pow(Float base, Float exponent) {
    const Float log_result = log2(base) * exponent;
    return select((base > 0) & (log_result > -60), exp2(log_result), 0);
}

/// By repeated squaring, which for exponents up to a few thousand is several times quicker than pow.
TESSERA_INLINE Float whole_power(Float base, unsigned exponent) {
    Float result = (exponent & 1) != 0 ? base : Float(1);
    for (exponent >>= 1; exponent != 0; exponent >>= 1) {
        base *= base;
        if ((exponent & 1) != 0) result *= base;
    }
    return result;
}

/// The sine of an angle in whole turns, which is exact at each quarter turn. Error 1e-7.
TESSERA_INLINE Float sin_turns(Float turns, int extra_quarters = 0) {
    const Float quarters = round(turns * 4);
    const Float x = fma(quarters, -0.25f, turns);
    const Float sine = x * polynomial(x * x, 6.28318529f, -41.3416626f, 81.5925523f, -75.4020048f);
    const Float cosine = polynomial(x * x, 1.0f, -19.7392087f, 64.9393265f, -85.4437409f, 59.2459317f);
    const Int quadrant = to_int(quarters) + extra_quarters;
    const Float value = select((quadrant & 1) == 0, sine, cosine);
    return select((quadrant & 2) == 0, value, 0 - value);
}
TESSERA_INLINE Float cos_turns(Float turns) { return sin_turns(turns, 1); }
TESSERA_INLINE Float sin(Float radians) { return sin_turns(radians * (0.5f / pi)); }
TESSERA_INLINE Float cos(Float radians) { return cos_turns(radians * (0.5f / pi)); }
TESSERA_INLINE Float tan(Float radians) { return sin(radians) / cos(radians); }

/// From -pi to pi; 0 at the origin. Error 3e-7.
TESSERA_INLINE Float atan2(Float y, Float x) {
    const Float t = saturate(min(abs(x), abs(y)) / max(abs(x), abs(y)));
    Float angle = t * polynomial(t * t, 0.999999911f, -0.333320935f, 0.19971374f, -0.140294115f,
                                 0.0994273145f, -0.0599042538f, 0.0245567486f, -0.00478033667f);
    angle = select(abs(y) > abs(x), pi / 2 - angle, angle);
    angle = select(x < 0, pi - angle, angle);
    return select(y < 0, -angle, angle);
}
TESSERA_INLINE Float acos(Float x) { return atan2(sqrt(max((1 - x) * (1 + x), 0)), x); }
TESSERA_INLINE Float asin(Float x) { return atan2(x, sqrt(max((1 - x) * (1 + x), 0))); }

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
