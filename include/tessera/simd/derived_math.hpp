// The rest of GLSL's functions on Float, in terms of those in math.hpp. As templates they cost nothing to
// compile until they are used, and give way to a program's own function of the same name.
#pragma once

#include <limits>

#include <tessera/simd/math.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

// Calls on lane values look in this namespace, whichever namespace they are made from.
using tessera::acos, tessera::asin, tessera::atan2, tessera::cos, tessera::sin, tessera::tan;
using tessera::exp, tessera::exp2, tessera::log, tessera::log2, tessera::pow, tessera::square;
using tessera::fract, tessera::mix, tessera::mod, tessera::saturate, tessera::sign;
using tessera::select, tessera::smoothstep, tessera::step;

template <class T>
concept IsFloat = std::same_as<T, Float>;

/// The magnitude of one with the sign of the other.
template <IsFloat T>
TESSERA_INLINE T with_sign_of(T magnitude, T other) {
    return as_float(as_int(abs(magnitude)) | (as_int(other) & INT32_MIN));
}

TESSERA_INLINE Float radians(IsFloat auto angle) { return angle * (pi / 180); }
TESSERA_INLINE Float degrees(IsFloat auto angle) { return angle * (180 / pi); }
TESSERA_INLINE Float atan(IsFloat auto slope) { return atan2(slope, 1); }
TESSERA_INLINE Float inversesqrt(IsFloat auto x) { return 1 / sqrt(x); }
TESSERA_INLINE Float trunc(IsFloat auto x) { return with_sign_of(floor(abs(x)), x); }
TESSERA_INLINE Float round_even(IsFloat auto x) { return round(x); }

/// Below this magnitude the odd hyperbolic functions take a Taylor series, as their formulas would cancel.
inline constexpr float series_limit = 0.25f;

/// The hyperbolic functions have a relative error of 3e-6, for arguments up to 20 in sinh and cosh.
TESSERA_INLINE Float cosh(IsFloat auto x) {
    const Float rising = exp(abs(x));
    return 0.5f * (rising + 1 / rising);
}
TESSERA_INLINE Float sinh(IsFloat auto x) {
    const Float rising = exp(abs(x));
    return select(abs(x) < series_limit, x * polynomial(x * x, 1.0f, 1.0f / 6, 1.0f / 120),
                  with_sign_of(0.5f * (rising - 1 / rising), x));
}
TESSERA_INLINE Float tanh(IsFloat auto x) {
    return select(abs(x) < series_limit, x * polynomial(x * x, 1.0f, -1.0f / 3, 2.0f / 15, -17.0f / 315),
                  with_sign_of(1 - 2 / (exp(min(2 * abs(x), 40)) + 1), x));
}
TESSERA_INLINE Float asinh(IsFloat auto x) {
    // Past 1e4 the root is |x| itself, and the square could overflow.
    const Float root = select(abs(x) < 1e4f, sqrt(fma(x, x, 1)), abs(x));
    return select(abs(x) < series_limit, x * polynomial(x * x, 1.0f, -1.0f / 6, 3.0f / 40, -15.0f / 336),
                  with_sign_of(log(abs(x) + root), x));
}
/// 0 below 1.
TESSERA_INLINE Float acosh(IsFloat auto x) {
    const Float limited = max(x, 1);
    return log(fma(sqrt(limited - 1), sqrt(limited + 1), limited));
}
TESSERA_INLINE Float atanh(IsFloat auto x) {
    return select(abs(x) < series_limit, x * polynomial(x * x, 1.0f, 1.0f / 3, 1.0f / 5, 1.0f / 7, 1.0f / 9),
                  0.5f * log((1 + x) / (1 - x)));
}

/// x * 2^exponent. The exponent is clamped to [-252, 254].
TESSERA_INLINE Float ldexp(IsFloat auto x, Int exponent) {
    // Two factors, since one float cannot hold every power that gives a result in range.
    const Int limited = clamp(exponent, -252, 254);
    const Int half = limited >> 1;
    return x * as_float((half + 127) << 23) * as_float((limited - half + 127) << 23);
}

/// Splits a finite x into a magnitude in [0.5, 1), with x's sign, and a power of two. 0 and subnormals give 0
/// and 0.
TESSERA_INLINE Float frexp(IsFloat auto x, Int& exponent) {
    constexpr int exponent_bits = 0x7f800000;
    const Mask zero = abs(x) < std::numeric_limits<float>::min();
    exponent = select(zero, 0, ((as_int(x) & exponent_bits) >> 23) - 126);
    return select(zero, 0, as_float((as_int(x) & ~exponent_bits) | as_int(Float(0.5f))));
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
