// Operators and functions of Floats, extended to vectors and to any mix of operands that operands.hpp allows.
#pragma once

#include <tessera/simd/derived_math.hpp>
#include <tessera/simd/operands.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// vec.hpp has the commonest operations on these, as plain functions, which are quicker to compile.
template <class V, class Other>
concept VecAndItsLike =
    AnyVector<V> && !is_uniform<V> && (std::convertible_to<Other, V> || std::convertible_to<Other, Float>);
template <class A, class B>
concept UncommonPair = BeyondScalars<A, B> && !VecAndItsLike<A, B> && !VecAndItsLike<B, A>;

#define TESSERA_BY_COMPONENT_1(NAME)                                           \
    template <BeyondFloats A>                                                  \
    TESSERA_INLINE auto NAME(const A& a) {                                     \
        return by_component<component_count<A>>(                               \
            [](auto x) __attribute__((always_inline)) { return NAME(x); }, a); \
    }
// NOLINTBEGIN(bugprone-macro-parentheses): OPERANDS names a concept
#define TESSERA_BY_COMPONENT_2(NAME, OPERANDS)                                               \
    template <class A, class B>                                                              \
    requires OPERANDS<A, B> TESSERA_INLINE auto NAME(const A& a, const B& b) {               \
        return by_component<common_size<A, B>()>(                                            \
            [](auto x, auto y) __attribute__((always_inline)) { return NAME(x, y); }, a, b); \
    }
#define TESSERA_BY_COMPONENT_3(NAME, OPERANDS)                                                             \
    template <class A, class B, class C>                                                                   \
    requires OPERANDS<A, B, C> TESSERA_INLINE auto NAME(const A& a, const B& b, const C& c) {              \
        return by_component<common_size<A, B, C>()>(                                                       \
            [](auto x, auto y, auto z) __attribute__((always_inline)) { return NAME(x, y, z); }, a, b, c); \
    }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
TESSERA_BY_COMPONENT_1(radians) TESSERA_BY_COMPONENT_1(degrees)
TESSERA_BY_COMPONENT_1(sin)     TESSERA_BY_COMPONENT_1(cos)     TESSERA_BY_COMPONENT_1(tan)
TESSERA_BY_COMPONENT_1(asin)    TESSERA_BY_COMPONENT_1(acos)    TESSERA_BY_COMPONENT_1(atan)
TESSERA_BY_COMPONENT_1(sinh)    TESSERA_BY_COMPONENT_1(cosh)    TESSERA_BY_COMPONENT_1(tanh)
TESSERA_BY_COMPONENT_1(asinh)   TESSERA_BY_COMPONENT_1(acosh)   TESSERA_BY_COMPONENT_1(atanh)
TESSERA_BY_COMPONENT_1(exp)     TESSERA_BY_COMPONENT_1(exp2)
TESSERA_BY_COMPONENT_1(log)     TESSERA_BY_COMPONENT_1(log2)
TESSERA_BY_COMPONENT_1(sqrt)    TESSERA_BY_COMPONENT_1(inversesqrt) TESSERA_BY_COMPONENT_1(square)
TESSERA_BY_COMPONENT_1(ceil)    TESSERA_BY_COMPONENT_1(trunc)   TESSERA_BY_COMPONENT_1(sign)
TESSERA_BY_COMPONENT_1(round)   TESSERA_BY_COMPONENT_1(round_even)
    // clang-format on

    TESSERA_BY_COMPONENT_2(operator+, UncommonPair) TESSERA_BY_COMPONENT_2(operator-, UncommonPair)
        TESSERA_BY_COMPONENT_2(operator*, UncommonPair) TESSERA_BY_COMPONENT_2(operator/, UncommonPair)
            TESSERA_BY_COMPONENT_2(min, UncommonPair) TESSERA_BY_COMPONENT_2(max, UncommonPair)
                TESSERA_BY_COMPONENT_2(pow, BeyondFloats) TESSERA_BY_COMPONENT_2(mod, BeyondFloats)
                    TESSERA_BY_COMPONENT_2(step, BeyondFloats) TESSERA_BY_COMPONENT_2(atan2, BeyondFloats)
                        TESSERA_BY_COMPONENT_3(clamp, BeyondScalars) TESSERA_BY_COMPONENT_3(fma, BeyondFloats)
                            TESSERA_BY_COMPONENT_3(mix, BeyondFloats)
                                TESSERA_BY_COMPONENT_3(smoothstep, BeyondFloats)
#undef TESSERA_BY_COMPONENT_1
#undef TESSERA_BY_COMPONENT_2
#undef TESSERA_BY_COMPONENT_3

    /// Between two uniform vectors, as in `mix(ground, sky, height)`. glm's own mix would claim this call.
    template <glm::length_t N, Operands Weight>
    TESSERA_INLINE auto mix(const glm::vec<N, float>& a, const glm::vec<N, float>& b, const Weight& weight) {
    return mix(widened<N>(a), widened<N>(b), weight);
}
/// With a uniform vector as the weight, which glm's own mix would claim too.
template <Operands T, glm::length_t N>
TESSERA_INLINE auto mix(const T& a, const T& b, const glm::vec<N, float>& weight) {
    return mix(a, b, Vec<N>(weight));
}

template <class A, class B>
requires Operands<A, B> TESSERA_INLINE auto atan(const A& y, const B& x) { return atan2(y, x); }

/// Returns the fraction and sets `whole`, both with the sign of x.
template <Operands T>
TESSERA_INLINE T modf(const T& x, T& whole) {
    const T truncated = trunc(x);
    const T fraction = x - truncated;
    whole = truncated;
    return fraction;
}

template <Operands T>
TESSERA_INLINE T operator+(const T& a) {
    return a;
}

/// `total += count`, where the right side is not a Float.
#define TESSERA_ASSIGNMENT(OP)                                                          \
    template <Operands T>                                                               \
    requires(!IsFloat<T>) TESSERA_INLINE Float& operator OP##=(Float& a, const T& b) {  \
        static_assert(std::same_as<T, Int>,                                             \
                      "This result is a vector or a Dual, which a Float cannot hold."); \
        return a = a OP component_of<0>(value_of(b));                                   \
    }
TESSERA_ASSIGNMENT(+)
TESSERA_ASSIGNMENT(-)
TESSERA_ASSIGNMENT(*)
TESSERA_ASSIGNMENT(/)
#undef TESSERA_ASSIGNMENT

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
