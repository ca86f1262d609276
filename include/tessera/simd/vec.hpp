// Vec2, Vec3 and Vec4: a vector in each lane, with GLSL's functions. glm vectors convert implicitly.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <tessera/simd/detail/quads.hpp>
#include <tessera/simd/math.hpp>
#include <tessera/simd/swizzles.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

template <int N>
struct Vec;
using Vec2 = Vec<2>;
using Vec3 = Vec<3>;
using Vec4 = Vec<4>;

/// Applies a function of Floats to each component.
template <class Function, int N, class... Others>
TESSERA_INLINE Vec<N> per_component(Function f, const Vec<N>& a, const Others&... others) {
    if constexpr (N == 2) {
        return {f(a.x, others.x...), f(a.y, others.y...)};
    } else if constexpr (N == 3) {
        return {f(a.x, others.x...), f(a.y, others.y...), f(a.z, others.z...)};
    } else {
        return {f(a.x, others.x...), f(a.y, others.y...), f(a.z, others.z...), f(a.w, others.w...)};
    }
}

namespace simd {

// Defines NAME on vectors by EXPRESSION on their components, which are called a, b and c.
#define TESSERA_LIFT_1(NAME, EXPRESSION)                                           \
    TESSERA_INLINE friend V NAME(const V& u) {                                     \
        return per_component(                                                      \
            [](Float a) __attribute__((always_inline)) { return EXPRESSION; }, u); \
    }
#define TESSERA_LIFT_2(NAME, EXPRESSION)                                                       \
    TESSERA_INLINE friend V NAME(const V& u, const V& v) {                                     \
        return per_component(                                                                  \
            [](Float a, Float b) __attribute__((always_inline)) { return EXPRESSION; }, u, v); \
    }                                                                                          \
    TESSERA_INLINE friend V NAME(const V& u, Float v) { return NAME(u, V(v)); }                \
    TESSERA_INLINE friend V NAME(Float u, const V& v) { return NAME(V(u), v); }
#define TESSERA_ASSIGNMENT(OP)                                       \
    template <class Other>                                           \
    TESSERA_INLINE friend V& operator OP##=(V& u, const Other& v) {  \
        return u = u OP v;                                           \
    }                                                                \
    template <class Other>                                           \
    friend void operator OP##=(const V& /*u*/, const Other& /*v*/) { \
        refuse_assignment<Other>();                                  \
    }

/// N scalars with an Int among them, as in `Vec2(in.x(), in.y())`.
template <int N, class... T>
concept ScalarsWithInt = sizeof...(T) == N && (std::same_as<T, Int> || ...) &&
                         (std::constructible_from<Float, T> && ...);

/// The functions that all three sizes share. As friends, they accept plain numbers and glm vectors too.
template <class V>
struct VecFunctions : Swizzles<V> {
    TESSERA_LIFT_1(operator-, -a)
    TESSERA_LIFT_1(abs, abs(a))
    TESSERA_LIFT_1(floor, floor(a))
    TESSERA_LIFT_1(fract, fract(a))
    TESSERA_LIFT_1(saturate, saturate(a))
    TESSERA_LIFT_1(sqrt, sqrt(a))
    TESSERA_LIFT_2(operator+, a + b)
    TESSERA_LIFT_2(operator-, a - b)
    TESSERA_LIFT_2(operator*, a* b)
    TESSERA_LIFT_2(operator/, a / b)
    TESSERA_LIFT_2(min, min(a, b))
    TESSERA_LIFT_2(max, max(a, b))
    TESSERA_LIFT_2(pow, pow(a, b))

    TESSERA_INLINE friend V fma(const V& u, const V& v, const V& w) {
        return per_component(
            [](Float a, Float b, Float c) __attribute__((always_inline)) { return fma(a, b, c); }, u, v, w);
    }
    TESSERA_INLINE friend V fma(const V& u, Float v, const V& w) { return fma(u, V(v), w); }
    TESSERA_INLINE friend V mix(const V& u, const V& v, const V& weight) { return fma(v - u, weight, u); }
    TESSERA_INLINE friend V mix(const V& u, const V& v, Float weight) { return fma(v - u, weight, u); }
    TESSERA_INLINE friend V clamp(const V& u, Float low, Float high) { return min(max(u, low), high); }
    TESSERA_INLINE friend V select(Mask mask, const V& yes, const V& no) {
        return per_component(
            [mask](Float a, Float b) __attribute__((always_inline)) { return select(mask, a, b); }, yes, no);
    }

    TESSERA_ASSIGNMENT(+)
    TESSERA_ASSIGNMENT(-)
    TESSERA_ASSIGNMENT(*)
    TESSERA_ASSIGNMENT(/)

    /// Reached by `uniform += lanes`, in which glm casts the right side to a number.
    template <std::floating_point Number>
    explicit operator Number() const {
        static_assert(refused<Number>,
                      "A glm vector is the same in all lanes, so it cannot take the value of a lane vector. "
                      "Declare it as Vec2, Vec3 or Vec4.");
        return {};
    }

    TESSERA_INLINE friend Float length(const V& u) { return sqrt(dot(u, u)); }
    TESSERA_INLINE friend Float distance(const V& u, const V& v) { return length(u - v); }
    /// The zero vector stays zero.
    TESSERA_INLINE friend V normalize(const V& u) { return u * (1 / sqrt(max(dot(u, u), 1e-37f))); }
    /// The same direction, at a length near 1, so that its square neither overflows nor vanishes.
    /// The factor is a power of two, which rounds nothing.
    TESSERA_INLINE friend V rescaled(const V& u) {
        constexpr int exponent_bits = 0x7f800000;
        constexpr int twice_the_bias = 254 << 23;
        const Int exponent = as_int(dot(abs(u), V(1))) & exponent_bits;
        return u * as_float(twice_the_bias - exponent);
    }
    /// `incident` mirrored in the plane with this unit normal.
    TESSERA_INLINE friend V reflect(const V& incident, const V& normal) {
        return fma(normal, -2 * dot(normal, incident), incident);
    }
};

#undef TESSERA_LIFT_1
#undef TESSERA_LIFT_2
#undef TESSERA_ASSIGNMENT

}  // namespace simd

template <>
struct Vec<2> : simd::VecFunctions<Vec2> {
    Float x, y;

    Vec() = default;
    TESSERA_CONSTANT explicit Vec(Float all) : x(all), y(all) {}
    TESSERA_CONSTANT Vec(Float first, Float second) : x(first), y(second) {}
    template <class... T>
    requires simd::ScalarsWithInt<2, T...> TESSERA_INLINE Vec(T... each) : Vec(Float(each)...) {}
    TESSERA_CONSTANT Vec(const glm::vec2& v) : x(v.x), y(v.y) {}
    template <int M>
    requires(M > 2) TESSERA_CONSTANT explicit Vec(const Vec<M>& v) : x(v.x), y(v.y) {}

    template <class Never = void>
    void operator=(const Vec& /*other*/) const {
        simd::refuse_assignment<Never>();
    }

    /// One lane, for tests and debugging.
    glm::vec2 operator[](int lane) const { return {x[lane], y[lane]}; }
    TESSERA_INLINE friend Float dot(const Vec& a, const Vec& b) { return fma(a.x, b.x, a.y * b.y); }
};

template <>
struct Vec<3> : simd::VecFunctions<Vec3> {
    Float x, y, z;

    Vec() = default;
    TESSERA_CONSTANT explicit Vec(Float all) : x(all), y(all), z(all) {}
    TESSERA_CONSTANT Vec(Float first, Float second, Float third) : x(first), y(second), z(third) {}
    TESSERA_CONSTANT Vec(const Vec2& v, Float third) : x(v.x), y(v.y), z(third) {}
    template <class... T>
    requires simd::ScalarsWithInt<3, T...> TESSERA_INLINE Vec(T... each) : Vec(Float(each)...) {}
    TESSERA_CONSTANT Vec(const glm::vec3& v) : x(v.x), y(v.y), z(v.z) {}
    TESSERA_CONSTANT Vec(Float first, const Vec2& v) : x(first), y(v.x), z(v.y) {}
    template <int M>
    requires(M > 3) TESSERA_CONSTANT explicit Vec(const Vec<M>& v) : x(v.x), y(v.y), z(v.z) {}

    template <class Never = void>
    void operator=(const Vec& /*other*/) const {
        simd::refuse_assignment<Never>();
    }

    glm::vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
    TESSERA_INLINE friend Float dot(const Vec& a, const Vec& b) {
        return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z));
    }
    TESSERA_INLINE friend Vec cross(const Vec& a, const Vec& b) {
        return {fma(a.y, b.z, -(a.z * b.y)), fma(a.z, b.x, -(a.x * b.z)), fma(a.x, b.y, -(a.y * b.x))};
    }
};

template <>
struct Vec<4> : simd::VecFunctions<Vec4> {
    Float x, y, z, w;

    Vec() = default;
    TESSERA_CONSTANT explicit Vec(Float all) : x(all), y(all), z(all), w(all) {}
    TESSERA_CONSTANT Vec(Float first, Float second, Float third, Float fourth)
        : x(first), y(second), z(third), w(fourth) {}
    TESSERA_CONSTANT Vec(const Vec3& v, Float fourth) : x(v.x), y(v.y), z(v.z), w(fourth) {}
    template <class... T>
    requires simd::ScalarsWithInt<4, T...> TESSERA_INLINE Vec(T... each) : Vec(Float(each)...) {}
    TESSERA_CONSTANT Vec(const glm::vec4& v) : x(v.x), y(v.y), z(v.z), w(v.w) {}
    TESSERA_CONSTANT Vec(Float first, const Vec3& v) : x(first), y(v.x), z(v.y), w(v.z) {}
    TESSERA_CONSTANT Vec(const Vec2& u, const Vec2& v) : x(u.x), y(u.y), z(v.x), w(v.y) {}
    TESSERA_CONSTANT Vec(const Vec2& v, Float third, Float fourth) : x(v.x), y(v.y), z(third), w(fourth) {}
    TESSERA_CONSTANT Vec(Float first, const Vec2& v, Float fourth) : x(first), y(v.x), z(v.y), w(fourth) {}
    TESSERA_CONSTANT Vec(Float first, Float second, const Vec2& v) : x(first), y(second), z(v.x), w(v.y) {}

    template <class Never = void>
    void operator=(const Vec& /*other*/) const {
        simd::refuse_assignment<Never>();
    }

    glm::vec4 operator[](int lane) const { return {x[lane], y[lane], z[lane], w[lane]}; }
    TESSERA_INLINE friend Float dot(const Vec& a, const Vec& b) {
        return fma(a.x, b.x, fma(a.y, b.y, fma(a.z, b.z, a.w * b.w)));
    }
};

TESSERA_INLINE Vec3 operator*(const glm::mat3& m, const Vec3& v) {
    return fma(Vec3(m[0]), v.x, fma(Vec3(m[1]), v.y, Vec3(m[2]) * v.z));
}
TESSERA_INLINE Vec4 operator*(const glm::mat4& m, const Vec4& v) {
    return fma(Vec4(m[0]), v.x, fma(Vec4(m[1]), v.y, fma(Vec4(m[2]), v.z, Vec4(m[3]) * v.w)));
}

/// Lane i holds the four floats from word first_word[i] of `memory` on.
TESSERA_INLINE Vec4 gather_vec4(const void* memory, Int first_word) {
    const std::array<Int, 4> words = simd::gather4(memory, first_word);
    return {as_float(words[0]), as_float(words[1]), as_float(words[2]), as_float(words[3])};
}

/// An affine transform in each lane, by its columns.
struct Affine {
    Vec3 x, y, z, origin;

    [[nodiscard]] TESSERA_INLINE static Affine from(const glm::mat4& m) {
        return {glm::vec3(m[0]), glm::vec3(m[1]), glm::vec3(m[2]), glm::vec3(m[3])};
    }
    [[nodiscard]] TESSERA_INLINE Vec3 point(const Vec3& p) const {
        return fma(x, p.x, fma(y, p.y, fma(z, p.z, origin)));
    }
    [[nodiscard]] TESSERA_INLINE Vec3 direction(const Vec3& d) const {
        return fma(x, d.x, fma(y, d.y, z * d.z));
    }
    /// -1 where the transform mirrors, else 1.
    [[nodiscard]] TESSERA_INLINE Float handedness() const {
        return select(dot(x, cross(y, z)) < 0, -1.0f, 1.0f);
    }
    /// A unit normal, by the inverse transpose. Cofactors give its direction even for a flattening transform.
    [[nodiscard]] TESSERA_INLINE Vec3 normal(const Vec3& n) const {
        const Vec3 direction = fma(cross(y, z), n.x, fma(cross(z, x), n.y, cross(x, y) * n.z));
        return normalize(rescaled(direction)) * handedness();
    }
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
