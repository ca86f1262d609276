// Comparing vectors, and choosing between their components. Duals compare by their values.
#pragma once

#include <tessera/simd/dual.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// GLSL's bvec: a Mask for each component, from `a < b` or `equal(a, b)`.
template <int N>
struct MaskVec : simd::FindsFunctions {
    std::array<Mask, N> components;

    MaskVec() = default;
    template <std::convertible_to<Mask>... Masks>
    requires(sizeof...(Masks) == N) TESSERA_INLINE MaskVec(Masks... each) : components{each...} {}

    TESSERA_INLINE const Mask& operator[](int component) const { return components[component]; }

    template <class Never = void>
    explicit operator bool() const {
        static_assert(
            simd::refused<Never>,
            "Comparing vectors gives an answer for each component in each lane, which cannot steer `if` "
            "or `?:`. Pass it to select(), or make it a Mask with any() or all().");
        return false;
    }

    TESSERA_INLINE friend MaskVec operator!(MaskVec a) {
        for (Mask& mask : a.components) mask = !mask;
        return a;
    }
    TESSERA_INLINE friend MaskVec operator&(MaskVec a, const MaskVec& b) {
        for (int i = 0; i < N; ++i) a.components[i] &= b[i];
        return a;
    }
    TESSERA_INLINE friend MaskVec operator|(const MaskVec& a, const MaskVec& b) { return !((!a) & (!b)); }

    /// These look across components, as in GLSL, and so answer for each lane.
    TESSERA_INLINE friend Mask all(const MaskVec& a) {
        Mask result = a[0];
        for (int i = 1; i < N; ++i) result &= a[i];
        return result;
    }
    TESSERA_INLINE friend Mask none(const MaskVec& a) { return all(!a); }
    TESSERA_INLINE friend Mask any(const MaskVec& a) { return !none(a); }
};

using Mask2 = MaskVec<2>;
using Mask3 = MaskVec<3>;
using Mask4 = MaskVec<4>;

namespace simd {

/// Operands that the comparisons of Float and Int cannot take as they are.
template <class A, class B>
concept Comparable = BeyondScalars<A, B> || DualOperands<A, B>;

#define TESSERA_COMPARISON(NAME, OP)                                                             \
    template <class A, class B>                                                                  \
    requires Comparable<A, B> TESSERA_INLINE auto NAME(const A& a, const B& b) {                 \
        return by_component<common_size<A, B>(), MaskVec>(                                       \
            [](Float x, Float y) __attribute__((always_inline)) { return x OP y; }, value_of(a), \
            value_of(b));                                                                        \
    }
TESSERA_COMPARISON(operator<, <)
TESSERA_COMPARISON(operator<=, <=)
TESSERA_COMPARISON(operator>, >)
TESSERA_COMPARISON(operator>=, >=)
TESSERA_COMPARISON(less_than, <)
TESSERA_COMPARISON(less_than_equal, <=)
TESSERA_COMPARISON(greater_than, >)
TESSERA_COMPARISON(greater_than_equal, >=)
TESSERA_COMPARISON(equal, ==)
TESSERA_COMPARISON(not_equal, !=)
#undef TESSERA_COMPARISON

/// Vectors are equal where all their components are.
template <class A, class B>
requires Comparable<A, B> TESSERA_INLINE Mask operator==(const A& a, const B& b) {
    if constexpr (AnyVector<A, B>) {
        return all(equal(a, b));
    } else {
        return equal(a, b);
    }
}
template <class A, class B>
requires Comparable<A, B> TESSERA_INLINE Mask operator!=(const A& a, const B& b) { return !(a == b); }

template <Operands T>
TESSERA_INLINE auto isnan(const T& x) {
    return !(abs(x) >= 0);
}
template <Operands T>
TESSERA_INLINE auto isinf(const T& x) {
    return abs(x) > std::numeric_limits<float>::max();
}
template <Operands T>
TESSERA_INLINE auto is_finite(const T& x) {
    return abs(x) <= std::numeric_limits<float>::max();
}
using tessera::is_finite;

/// How many components a condition has: 1 for a Mask, and 0 for what is no condition.
template <class T>
inline constexpr int mask_count = std::same_as<T, Mask>;
template <int N>
inline constexpr int mask_count<MaskVec<N>> = N;

/// The operand's change to the right or downwards, which is 0 unless it is a Dual.
template <class T>
TESSERA_INLINE auto dx_of(const T& operand) {
    if constexpr (is_dual<T>) {
        return operand.dx;
    } else {
        return 0.0f;
    }
}
template <class T>
TESSERA_INLINE auto dy_of(const T& operand) {
    if constexpr (is_dual<T>) {
        return operand.dy;
    } else {
        return 0.0f;
    }
}

/// Chooses between any two operands: by a Mask, or component by component by a MaskVec.
template <class Condition, class A, class B>
requires(mask_count<Condition> > 0 && component_count<A> > 0 && component_count<B> > 0 &&
         (mask_count<Condition> > 1 || AnyVector<A, B> || Comparable<A, B>)) TESSERA_INLINE
    auto select(const Condition& condition, const A& yes, const B& no) {
    constexpr int size = common_size<A, B, glm::vec<mask_count<Condition>, float>>();
    const auto choose = [&](const auto& a, const auto& b) __attribute__((always_inline)) {
        return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
            using Result = decltype(widened<size>(a));
            if constexpr (mask_count<Condition> == 1) {
                return Result(select(condition, component_of<I>(a), component_of<I>(b))...);
            } else {
                return Result(select(condition[I], component_of<I>(a), component_of<I>(b))...);
            }
        }
        (std::make_integer_sequence<int, size>());
    };
    if constexpr (is_dual<A> || is_dual<B>) {
        return Dual(choose(value_of(yes), value_of(no)), choose(dx_of(yes), dx_of(no)),
                    choose(dy_of(yes), dy_of(no)));
    } else {
        return choose(yes, no);
    }
}

template <std::same_as<Mask> T>
TESSERA_INLINE Mask select(Mask condition, T yes, T no) {
    return (condition & yes) | ((!condition) & no);
}

/// GLSL's spelling of select: `b` where the condition holds.
template <class A, class B, class Condition>
requires(mask_count<Condition> > 0) TESSERA_INLINE
    auto mix(const A& a, const B& b, const Condition& condition) {
    return select(condition, b, a);
}
template <glm::length_t N, class Condition>
requires(mask_count<Condition> > 0) TESSERA_INLINE
    auto mix(const glm::vec<N, float>& a, const glm::vec<N, float>& b, const Condition& condition) {
    return select(condition, b, a);
}

}  // namespace simd
}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
