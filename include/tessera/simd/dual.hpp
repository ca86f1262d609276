// Dual and its arithmetic. dual_math.hpp has its functions.
#pragma once

#include <tessera/simd/componentwise.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// A Float or Vec with its change per pixel to the right (dx) and downwards (dy).
/// Lanes are not neighbouring pixels, so derivatives travel with the value: a varying declared as a Dual
/// gets exact ones, arithmetic keeps them right, and samplers choose their mip level from them.
template <class T>
struct Dual : simd::Swizzles<Dual<T>> {
    T value, dx, dy;

    Dual() = default;
    /// A constant.
    TESSERA_INLINE Dual(const T& constant) : value(constant), dx(0), dy(0) {}
    TESSERA_INLINE Dual(const T& at, const T& rightwards, const T& downwards)
        : value(at), dx(rightwards), dy(downwards) {}

    [[nodiscard]] TESSERA_INLINE auto x() const { return this->r(); }
    [[nodiscard]] TESSERA_INLINE auto y() const { return this->g(); }
    [[nodiscard]] TESSERA_INLINE auto z() const { return this->b(); }
    [[nodiscard]] TESSERA_INLINE auto w() const { return this->a(); }

    template <class Never = void>
    void operator=(const Dual& /*other*/) const {
        simd::refuse_assignment<Never>();
    }

    /// Applies a linear function: `position.map([&](Vec3 p) { return transform.direction(p); })`.
    template <class Linear>
    [[nodiscard]] TESSERA_INLINE auto map(Linear f) const {
        return Dual<decltype(f(value))>(f(value), f(dx), f(dy));
    }
};

/// Anything that is not a Dual counts as the same at neighbouring pixels.
template <class T>
concept Constant = !is_dual<T>;

template <class T>
TESSERA_INLINE Dual<T> operator-(const Dual<T>& a) {
    return {-a.value, -a.dx, -a.dy};
}

template <class T, class U>
TESSERA_INLINE auto operator+(const Dual<T>& a, const Dual<U>& b) {
    return Dual(a.value + b.value, a.dx + b.dx, a.dy + b.dy);
}
template <class T>
TESSERA_INLINE auto operator+(const Dual<T>& a, const Constant auto& b) {
    using Sum = decltype(a.value + b);
    return Dual(a.value + b, Sum(a.dx), Sum(a.dy));
}
template <class T>
TESSERA_INLINE auto operator+(const Constant auto& a, const Dual<T>& b) {
    return b + a;
}

template <class T, class U>
TESSERA_INLINE auto operator-(const Dual<T>& a, const Dual<U>& b) {
    return a + -b;
}
template <class T>
TESSERA_INLINE auto operator-(const Dual<T>& a, const Constant auto& b) {
    using Difference = decltype(a.value - b);
    return Dual(a.value - b, Difference(a.dx), Difference(a.dy));
}
template <class T>
TESSERA_INLINE auto operator-(const Constant auto& a, const Dual<T>& b) {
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
    return Dual<decltype(a * b.value)>(a * b.value, a * b.dx, a * b.dy);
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
TESSERA_INLINE auto operator/(const Dual<T>& a, const Constant auto& b) {
    return Dual(a.value / b, a.dx / b, a.dy / b);
}

template <class T>
TESSERA_INLINE Dual<T>& operator+=(Dual<T>& a, const auto& b) {
    return a = a + b;
}
template <class T>
TESSERA_INLINE Dual<T>& operator-=(Dual<T>& a, const auto& b) {
    return a = a - b;
}
template <class T>
TESSERA_INLINE Dual<T>& operator*=(Dual<T>& a, const auto& b) {
    return a = a * b;
}
template <class T>
TESSERA_INLINE Dual<T>& operator/=(Dual<T>& a, const auto& b) {
    return a = a / b;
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

namespace simd {

template <class T>
requires Operands<T> && Constant<T> T fwidth(const T& a) {
    static_assert(refused<T>,
                  "Lanes are not neighbouring pixels, so only a Dual has derivatives. Declare the varying as "
                  "Dual<...>, compute with it as usual, and read .dx and .dy of the result.");
    return a;
}

// NOLINTBEGIN(readability-identifier-naming): GLSL's names
template <Operands T>
auto dFdx(const T& a) {
    static_assert(refused<T>,
                  "There is no dFdx or dFdy. Declare the varying as Dual<...>, and read .dx and .dy.");
    return value_of(a);
}
template <Operands T>
auto dFdy(const T& a) {
    return dFdx(a);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace simd

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
