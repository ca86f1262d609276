// Varyings are a plain struct of lane values. Each member's type says how it crosses a triangle:
//
//   Float, a Vec or a Mat     interpolated, with perspective
//   Dual<Float or a Vec>      the same, with derivatives
//   Flat<any of these>, Int   the first corner's value
//   a struct or array         member by member
#pragma once

#include <tessera/pipeline/detail/members.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

template <class T>
struct Flat {
    T value;

    Flat() = default;
    TESSERA_INLINE Flat(const T& first_corner) : value(first_corner) {}
};

/// For a shader that passes nothing from vertices to fragments.
struct NoVaryings {};

}  // namespace tessera::inline TESSERA_ISA

namespace tessera::detail::inline TESSERA_ISA {

template <class T>
inline constexpr bool is_flat = false;
template <class T>
inline constexpr bool is_flat<Flat<T>> = true;
template <class T>
inline constexpr bool is_vec = false;
template <int N>
inline constexpr bool is_vec<Vec<N>> = true;

template <int Index, int N>
TESSERA_INLINE Float& component(Vec<N>& v) {
    if constexpr (Index == 0) return v.x;
    if constexpr (Index == 1) return v.y;
    if constexpr (Index == 2) return v.z;
    if constexpr (Index == 3) return v.w;
}
template <int Index>
TESSERA_INLINE Float& component(Float& value) {
    return value;
}

/// Calls visitor.smooth(value), .dual(value, dx, dy) or .flat(value) for each Float or Int within `varying`.
template <bool IsFlat = false, class T, class Visitor>
TESSERA_INLINE void visit_varying(T& varying, Visitor& visitor) {
    if constexpr (std::is_same_v<T, Int> || (IsFlat && std::is_same_v<T, Float>)) {
        visitor.flat(varying);
    } else if constexpr (std::is_same_v<T, Float>) {
        visitor.smooth(varying);
    } else if constexpr (is_flat<T>) {
        visit_varying<true>(varying.value, visitor);
    } else if constexpr (is_vec<T>) {
        [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
            (visit_varying<IsFlat>(component<I>(varying), visitor), ...);
        }
        (std::make_integer_sequence<int, sizeof(T) / sizeof(Float)>());
    } else if constexpr (simd::is_lane_matrix<T>) {
        visit_varying<IsFlat>(varying.columns, visitor);
    } else if constexpr (is_dual<T>) {
        static_assert(!IsFlat, "A flat varying has no derivatives.");
        [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
            (visitor.dual(component<I>(varying.value), component<I>(varying.dx), component<I>(varying.dy)),
             ...);
        }
        (std::make_integer_sequence<int, sizeof(varying.value) / sizeof(Float)>());
    } else {
        static_assert(
            std::is_aggregate_v<T>,
            "Varyings hold lane values (Float, Int, Vec, Mat, Dual<>, Flat<>), or structs or arrays of them; "
            "a plain float or glm vector belongs in the shader object.");
        if constexpr (std::is_aggregate_v<T>) {
            with_members(
                varying, [&](auto&... members) __attribute__((always_inline)) {
                    (visit_varying<IsFlat>(members, visitor), ...);
                });
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
#pragma GCC visibility pop
