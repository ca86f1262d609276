// Functions of Duals. Each gives the value that it gives without derivatives, and those by the chain rule.
#pragma once

#include <tessera/simd/relational.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// A function's result, from its value and its slope at x.
template <class T>
TESSERA_INLINE Dual<T> chain(const Dual<T>& x, const T& value, const auto& slope) {
    return {value, x.dx * slope, x.dy * slope};
}

/// `value`, with the derivatives of a formula that is equal to it but for rounding.
template <class T>
TESSERA_INLINE Dual<T> with_derivatives_of(const T& value, const auto& formula) {
    return {value, T(dx_of(formula)), T(dy_of(formula))};
}

/// Keeps a slope finite where its formula divides by zero, so that a constant's derivative stays 0.
template <class T>
TESSERA_INLINE T above_zero(const T& x) {
    return max(x, 1e-18f);
}

// Defines NAME on a Dual by its SLOPE, in terms of the argument x and the result y.
#define TESSERA_SLOPE(NAME, SLOPE)                  \
    template <class T>                              \
    TESSERA_INLINE Dual<T> NAME(const Dual<T>& a) { \
        const T& x = a.value;                       \
        const T y = NAME(x);                        \
        return chain(a, y, SLOPE);                  \
    }

// clang-format off
TESSERA_SLOPE(radians, pi / 180)
TESSERA_SLOPE(degrees, 180 / pi)
TESSERA_SLOPE(sin, cos(x))
TESSERA_SLOPE(cos, -sin(x))
TESSERA_SLOPE(tan, 1 + y * y)
TESSERA_SLOPE(asin, inversesqrt(above_zero((1 - x) * (1 + x))))
TESSERA_SLOPE(acos, -inversesqrt(above_zero((1 - x) * (1 + x))))
TESSERA_SLOPE(atan, 1 / (1 + x * x))
TESSERA_SLOPE(sinh, cosh(x))
TESSERA_SLOPE(cosh, sinh(x))
TESSERA_SLOPE(tanh, 1 - y * y)
TESSERA_SLOPE(asinh, inversesqrt(x * x + 1))
TESSERA_SLOPE(acosh, inversesqrt(above_zero((x - 1) * (x + 1))))
TESSERA_SLOPE(atanh, 1 / above_zero((1 - x) * (1 + x)))
TESSERA_SLOPE(exp, y)
TESSERA_SLOPE(exp2, y * std::numbers::ln2_v<float>)
TESSERA_SLOPE(log, 1 / above_zero(x))
TESSERA_SLOPE(log2, std::numbers::log2e_v<float> / above_zero(x))
TESSERA_SLOPE(sqrt, 0.5f / above_zero(y))
TESSERA_SLOPE(inversesqrt, -0.5f * y / x)
TESSERA_SLOPE(square, 2 * x)
TESSERA_SLOPE(abs, select(x < 0, -1.0f, 1.0f))
TESSERA_SLOPE(saturate, select((x >= 0) & (x <= 1), 1.0f, 0.0f))
// Jumps are ignored, so tiling a texture with fract or mod leaves no seam of blurred texels.
TESSERA_SLOPE(fract, 1)
TESSERA_SLOPE(floor, 0)
TESSERA_SLOPE(ceil, 0)
TESSERA_SLOPE(trunc, 0)
TESSERA_SLOPE(round, 0)
TESSERA_SLOPE(round_even, 0)
TESSERA_SLOPE(sign, 0)
// clang-format on
#undef TESSERA_SLOPE

template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto min(const A& a, const B& b) { return select(a < b, a, b); }
template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto max(const A& a, const B& b) { return select(a > b, a, b); }
template <class A, class B, class C>
requires DualOperands<A, B, C> TESSERA_INLINE auto clamp(const A& x, const B& low, const C& high) {
    return min(max(widened<common_size<A, B, C>()>(x), low), high);
}

// A Float's type names std::integer_sequence, so calls also find std's functions, which would claim these.
template <class T>
TESSERA_INLINE Dual<T> min(const Dual<T>& a, const Dual<T>& b) {
    return select(a < b, a, b);
}
template <class T>
TESSERA_INLINE Dual<T> max(const Dual<T>& a, const Dual<T>& b) {
    return select(a > b, a, b);
}
template <class T>
TESSERA_INLINE Dual<T> clamp(const Dual<T>& x, const Dual<T>& low, const Dual<T>& high) {
    return min(max(x, low), high);
}

template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto step(const A& edge, const B& x) {
    return Dual(step(value_of(edge), value_of(x)));
}
template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto mod(const A& x, const B& period) {
    const auto periods = floor(value_of(x) / value_of(period));
    return with_derivatives_of(mod(value_of(x), value_of(period)), x - period * periods);
}

template <class A, class B, class C>
requires DualOperands<A, B, C> TESSERA_INLINE auto fma(const A& a, const B& b, const C& c) {
    return with_derivatives_of(fma(value_of(a), value_of(b), value_of(c)),
                               widened<common_size<A, B, C>()>(a) * b + c);
}
template <class A, class B, class C>
requires DualOperands<A, B, C> TESSERA_INLINE auto mix(const A& a, const B& b, const C& weight) {
    return fma(widened<common_size<A, B, C>()>(b) - a, weight, a);
}
template <class A, class B, class C>
requires DualOperands<A, B, C> TESSERA_INLINE auto smoothstep(const A& from, const B& to, const C& x) {
    constexpr int size = common_size<A, B, C>();
    const auto t = saturate((widened<size>(x) - from) / (widened<size>(to) - from));
    return with_derivatives_of(smoothstep(value_of(from), value_of(to), value_of(x)), t * t * (3 - 2 * t));
}

template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto pow(const A& base, const B& exponent) {
    // The power is exp(exponent * log(base)), and exp is its own slope.
    const auto power = pow(value_of(base), value_of(exponent));
    return chain(exponent * log(widened<common_size<A, B>()>(base)), power, power);
}
template <class A, class B>
requires DualOperands<A, B> TESSERA_INLINE auto atan2(const A& y, const B& x) {
    constexpr int size = common_size<A, B>();
    const auto rise = widened<size>(value_of(y));
    const auto run = widened<size>(value_of(x));
    return with_derivatives_of(atan2(rise, run), (y * run - x * rise) / above_zero(run * run + rise * rise));
}

/// A vector's constructor for Duals: `join(uv, 1)`.
template <class... T>
requires DualOperands<T...> TESSERA_INLINE auto join(const T&... parts) {
    constexpr int size = (component_count<T> + ...);
    static_assert(size >= 2 && size <= 4, "join() makes a vector of 2 to 4 components.");
    return Dual(Vec<size>(widened<component_count<T>>(value_of(parts))...),
                Vec<size>(widened<component_count<T>>(dx_of(parts))...),
                Vec<size>(widened<component_count<T>>(dy_of(parts))...));
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
