// What may meet in one expression, and the type that it gives. As in GLSL, a scalar is repeated to the size
// of a vector, and integers become floats beside a float. A plain number or glm vector is the same in all
// lanes.
#pragma once

#include <algorithm>

#include <tessera/simd/vec.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

template <class T>
inline constexpr bool is_dual = false;
template <class T>
inline constexpr bool is_dual<Dual<T>> = true;

namespace simd {

/// As a base, this makes calls on a type look for their function in this namespace.
struct FindsFunctions {};

/// 0 for what is neither a scalar nor a vector.
template <class T>
inline constexpr int component_count =
    std::is_arithmetic_v<T> || std::same_as<T, Float> || std::same_as<T, Int>;
template <int N>
inline constexpr int component_count<Vec<N>> = N;
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr int component_count<glm::vec<N, T, Q>> = N;
template <class T>
inline constexpr int component_count<Dual<T>> = component_count<T>;

template <class T>
inline constexpr bool is_uniform = std::is_arithmetic_v<T>;
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr bool is_uniform<glm::vec<N, T, Q>> = true;

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> || std::same_as<T, Int>;
template <glm::length_t N, class T, glm::qualifier Q>
inline constexpr bool is_integer<glm::vec<N, T, Q>> = std::is_integral_v<T>;

/// Scalars and vectors, at least one of them in lanes.
template <class... T>
concept Operands = ((component_count<T> > 0) && ...) && !(is_uniform<T> && ...);
template <class... T>
concept DualOperands = Operands<T...> &&(is_dual<T> || ...);
template <class... T>
concept PlainOperands = Operands<T...> && !(is_dual<T> || ...);
template <class... T>
concept AnyVector = ((component_count<T> > 1) || ...);

/// What a function of Floats cannot take as it is: there is a vector or an Int among them.
template <class... T>
concept BeyondFloats = PlainOperands<T...> &&(AnyVector<T...> || (std::same_as<T, Int> || ...));
/// The same, for a function that also takes Ints.
template <class... T>
concept BeyondScalars = BeyondFloats<T...> &&(AnyVector<T...> || !(is_integer<T> && ...));

template <class... T>
consteval int common_size() {
    constexpr int size = std::max({component_count<T>...});
    static_assert(((component_count<T> == 1 || component_count<T> == size) && ...),
                  "These vectors differ in size. Shorten one with a swizzle, such as .xyz(), or lengthen the "
                  "other, as in Vec4(v, 1).");
    static_assert(
        size == 1 || !(is_integer<T> && ...),
        "There are no lane vectors of integers. Use an Int for each component, or convert with Float().");
    return size;
}

/// A scalar stands for every component.
template <int Index, class T>
TESSERA_INLINE Float component_of(const T& operand) {
    // Only vectors that common_size() refuses are too short.
    constexpr int index = std::min(Index, component_count<T> - 1);
    if constexpr (component_count<T> == 1) {
        return Float(operand);
    } else if constexpr (is_uniform<T>) {
        return operand[index];
    } else {
        return swizzle<index>(operand);
    }
}

/// Applies a function of Floats to each of N components, for a Float or a Result<N>.
template <int N, template <int> class Result = Vec, class Function, class... T>
TESSERA_INLINE auto by_component(Function f, const T&... operands) {
    if constexpr (N == 1) {
        return f(component_of<0>(operands)...);
    } else if constexpr (N == 2) {
        return Result<2>{f(component_of<0>(operands)...), f(component_of<1>(operands)...)};
    } else if constexpr (N == 3) {
        return Result<3>{f(component_of<0>(operands)...), f(component_of<1>(operands)...),
                         f(component_of<2>(operands)...)};
    } else {
        return Result<4>{f(component_of<0>(operands)...), f(component_of<1>(operands)...),
                         f(component_of<2>(operands)...), f(component_of<3>(operands)...)};
    }
}

/// The operand as a Float or Vec<N>, or as a Dual of that if it is one.
template <int N, class T>
TESSERA_INLINE auto widened(const T& operand) {
    if constexpr (is_dual<T>) {
        using Value = decltype(widened<N>(operand.value));
        return Dual<Value>(widened<N>(operand.value), widened<N>(operand.dx), widened<N>(operand.dy));
    } else {
        return by_component<N>(
            [](Float same) __attribute__((always_inline)) { return same; }, operand);
    }
}

/// The operand without its derivatives, if it has any.
template <class T>
TESSERA_INLINE const auto& value_of(const T& operand) {
    if constexpr (is_dual<T>) {
        return operand.value;
    } else {
        return operand;
    }
}

}  // namespace simd
}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
