// GLSL's geometric functions, for the operands that vec.hpp leaves: scalars, Duals, and uniforms beside
// lanes.
#pragma once

#include <tessera/simd/dual_math.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// Any pair of operands except two vectors of one size without derivatives, which vec.hpp handles.
template <class A, class B>
concept BeyondVectors = Operands<A, B> &&
    (DualOperands<A, B> || component_count<A> != component_count<B> || !AnyVector<A, B>);

template <class A, class B>
requires BeyondVectors<A, B> TESSERA_INLINE auto dot(const A& a, const B& b) {
    static_assert(component_count<A> == component_count<B>, "dot() takes two vectors of the same size.");
    constexpr int size = std::max(component_count<A>, component_count<B>);
    if constexpr (size == 1) {
        return widened<1>(a) * widened<1>(b);
    } else {
        const auto product = widened<size>(a) * widened<size>(b);
        const Float value = dot(widened<size>(value_of(a)), widened<size>(value_of(b)));
        if constexpr (DualOperands<A, B>) {
            return Dual(value, dot(product.dx, Vec<size>(1)), dot(product.dy, Vec<size>(1)));
        } else {
            return value;
        }
    }
}

template <class A, class B>
requires Operands<A, B> &&(BeyondVectors<A, B> || component_count<A> != 3) TESSERA_INLINE
    auto cross(const A& a, const B& b) {
    static_assert(component_count<A> == 3 && component_count<B> == 3, "cross() takes two vectors of size 3.");
    const auto u = widened<3>(a);
    const auto v = widened<3>(b);
    return with_derivatives_of(cross(value_of(u), value_of(v)), u.yzx() * v.zxy() - u.zxy() * v.yzx());
}

TESSERA_INLINE Float length(IsFloat auto x) { return abs(x); }
TESSERA_INLINE Float normalize(IsFloat auto x) { return sign(x); }

template <class T>
TESSERA_INLINE Dual<Float> length(const Dual<T>& v) {
    return with_derivatives_of(length(v.value), dot(v, normalize(v.value)));
}
template <class T>
TESSERA_INLINE Dual<T> normalize(const Dual<T>& v) {
    // Only the change across the vector turns it.
    const T unit = normalize(v.value);
    return with_derivatives_of(unit, (v - unit * dot(v, unit)) / above_zero(length(v.value)));
}

template <class A, class B>
requires BeyondVectors<A, B> TESSERA_INLINE auto distance(const A& a, const B& b) {
    return length(widened<common_size<A, B>()>(a) - b);
}

template <class A, class B>
requires BeyondVectors<A, B> TESSERA_INLINE auto reflect(const A& incident, const B& normal) {
    return fma(normal, -2 * dot(normal, incident), incident);
}

/// The unit vector `incident`, bent by Snell's law at a surface with this unit normal. `eta` is the index of
/// refraction that it leaves over the one that it enters. Total internal reflection gives the zero vector.
template <class A, class B, class C>
requires Operands<A, B, C> TESSERA_INLINE auto refract(const A& incident, const B& normal, const C& eta) {
    static_assert(component_count<C> == 1, "The last argument of refract() is a scalar.");
    const auto ratio = widened<1>(eta);
    const auto cosine = dot(widened<component_count<B>>(normal), incident);
    const auto k = 1 - square(ratio) * (1 - square(cosine));
    return select(k < 0, 0.0f, ratio * incident - (ratio * cosine + sqrt(max(k, 0))) * normal);
}

/// `normal` where `reference` faces against `incident`, and its opposite elsewhere.
template <class A, class B, class C>
requires Operands<A, B, C> TESSERA_INLINE auto faceforward(const A& normal, const B& incident,
                                                           const C& reference) {
    return select(dot(widened<component_count<C>>(reference), incident) < 0, normal, -normal);
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
