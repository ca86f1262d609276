#pragma once

#include <tessera/simd/vec.hpp>

namespace tessera::inline TESSERA_ISA {

/// A Float or Vec with its change per pixel to the right (dx) and downwards (dy).
/// Lanes are not neighbouring pixels, so derivatives travel with the value: a varying declared as a Dual
/// gets exact ones, arithmetic keeps them right, and samplers choose their mip level from them.
template <class T>
struct Dual {
    T value, dx, dy;

    Dual() = default;
    /// A constant.
    TESSERA_INLINE Dual(const T& constant) : value(constant), dx(0), dy(0) {}
    TESSERA_INLINE Dual(const T& at, const T& rightwards, const T& downwards)
        : value(at), dx(rightwards), dy(downwards) {}

    /// Applies a linear function, such as picking components: `position.map([](Vec3 p) { return p.xy(); })`.
    template <class Linear>
    [[nodiscard]] TESSERA_INLINE auto map(Linear f) const {
        return Dual<decltype(f(value))>(f(value), f(dx), f(dy));
    }
};

template <class T>
inline constexpr bool is_dual = false;
template <class T>
inline constexpr bool is_dual<Dual<T>> = true;

/// Anything that is not a Dual counts as the same at neighbouring pixels.
template <class T>
concept Constant = !is_dual<T>;

template <class T>
TESSERA_INLINE Dual<T> operator-(const Dual<T>& a) {
    return {-a.value, -a.dx, -a.dy};
}

template <class T>
TESSERA_INLINE Dual<T> operator+(const Dual<T>& a, const Dual<T>& b) {
    return {a.value + b.value, a.dx + b.dx, a.dy + b.dy};
}
template <class T>
TESSERA_INLINE Dual<T> operator+(const Dual<T>& a, const Constant auto& b) {
    return {a.value + b, a.dx, a.dy};
}
template <class T>
TESSERA_INLINE Dual<T> operator+(const Constant auto& a, const Dual<T>& b) {
    return b + a;
}

template <class T>
TESSERA_INLINE Dual<T> operator-(const Dual<T>& a, const Dual<T>& b) {
    return a + -b;
}
template <class T>
TESSERA_INLINE Dual<T> operator-(const Dual<T>& a, const Constant auto& b) {
    return {a.value - b, a.dx, a.dy};
}
template <class T>
TESSERA_INLINE Dual<T> operator-(const Constant auto& a, const Dual<T>& b) {
    return -b + a;
}

template <class T, class U>
TESSERA_INLINE auto operator*(const Dual<T>& a, const Dual<U>& b) {
    return Dual<decltype(a.value * b.value)>(a.value * b.value, a.dx * b.value + a.value * b.dx,
                                             a.dy * b.value + a.value * b.dy);
}
template <class T>
TESSERA_INLINE auto operator*(const Dual<T>& a, const Constant auto& b) {
    return Dual<decltype(a.value * b)>(a.value * b, a.dx * b, a.dy * b);
}
template <class T>
TESSERA_INLINE auto operator*(const Constant auto& a, const Dual<T>& b) {
    return b * a;
}

template <class T>
TESSERA_INLINE Dual<T> reciprocal(const Dual<T>& a) {
    const T inverse = 1 / a.value;
    const T slope = -(inverse * inverse);
    return {inverse, a.dx * slope, a.dy * slope};
}
template <class T>
TESSERA_INLINE auto operator/(const auto& a, const Dual<T>& b) {
    return a * reciprocal(b);
}
template <class T>
TESSERA_INLINE Dual<T> operator/(const Dual<T>& a, const Constant auto& b) {
    return {a.value / b, a.dx / b, a.dy / b};
}

/// The jump at each whole number is ignored, so tiling a texture this way leaves no seam of blurred texels.
template <class T>
TESSERA_INLINE Dual<T> fract(const Dual<T>& a) {
    return {fract(a.value), a.dx, a.dy};
}

TESSERA_INLINE Dual<Float> sin(const Dual<Float>& a) {
    return {sin(a.value), a.dx * cos(a.value), a.dy * cos(a.value)};
}
TESSERA_INLINE Dual<Float> cos(const Dual<Float>& a) {
    return {cos(a.value), a.dx * -sin(a.value), a.dy * -sin(a.value)};
}

template <class T>
TESSERA_INLINE Dual<T> select(Mask mask, const Dual<T>& yes, const Dual<T>& no) {
    return {select(mask, yes.value, no.value), select(mask, yes.dx, no.dx), select(mask, yes.dy, no.dy)};
}

/// Two Duals as one pair of texture coordinates.
TESSERA_INLINE Dual<Vec2> join(const Dual<Float>& x, const Dual<Float>& y) {
    return {{x.value, y.value}, {x.dx, y.dx}, {x.dy, y.dy}};
}

/// How much the value changes over one pixel, for anti-aliasing procedural edges.
template <class T>
TESSERA_INLINE T fwidth(const Dual<T>& a) {
    return abs(a.dx) + abs(a.dy);
}

}  // namespace tessera::inline TESSERA_ISA
