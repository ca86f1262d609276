// GLSL's functions and operators on every kind of operand, against double precision and finite differences.
#include <bit>

#include <glm/packing.hpp>

#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

/// The worst error of f(a, b) in lanes, relative for results above 1. `exact` is the same function in
/// doubles.
template <class Lanes, class Exact>
double error_of_values(const Vec3& a, const Vec3& b, Lanes f, Exact exact) {
    const Vec3 result(f(a, b));
    WorstError error;
    for (int lane = 0; lane < lane_count; ++lane) {
        const glm::dvec3 expected(exact(glm::dvec3(a[lane]), glm::dvec3(b[lane])));
        error.add((glm::dvec3(result[lane]) - expected) / glm::max(glm::abs(expected), 1.0), glm::dvec3(0));
    }
    return error.value;
}

using ExactFunction = glm::dvec3 (*)(glm::dvec3, glm::dvec3);

/// A function of `a` and `b`, with and without derivatives, and in doubles.
struct Differentiable {
    const char* name;
    Vec3 (*plain)(const Vec3&, const Vec3&);
    Dual<Vec3> (*dual)(const Dual<Vec3>&, const Dual<Vec3>&);
    ExactFunction exact;
};

#define EVERY_WAY(LANES, EXACT)                                                             \
    Differentiable {                                                                        \
#LANES, [](const Vec3& a, [[maybe_unused]] const Vec3& b) { return Vec3(LANES); },        \
            [](const Dual<Vec3>& a, [[maybe_unused]] const Dual<Vec3>& b) {                       \
                return simd::widened<3>(LANES);                                                   \
            },                                                                                    \
            [](glm::dvec3 a, [[maybe_unused]] glm::dvec3 b) { return glm::dvec3(EXACT); } \
    }
// For what glm spells in the same way.
#define AS_IN_GLM(EXPRESSION) EVERY_WAY(EXPRESSION, EXPRESSION)

constexpr glm::vec3 tint(0.25f, 0.5f, 2);
constexpr glm::dvec3 exact_tint(tint);

// Constants are data in the program, so that no vector instruction runs before main().
#if HWY_ARCH_X86
constinit const Float constant_half = 0.5f;
constinit const Int constant_count = -3;
constinit const Mask constant_yes = true;
constinit const Mask constant_no = false;
constinit const Vec2 constant_corner(1);
constinit const Vec3 constant_sun(0, 1, 0.5);
constinit const Vec4 constant_color(tint, 1);
#endif

}  // namespace

TEST_CASE("GLSL's functions on vectors and Duals match doubles and finite differences") {
    const std::vector<Differentiable> functions = {
        AS_IN_GLM(radians(a) + degrees(b) / 64.0),
        AS_IN_GLM(sin(a) * cos(b) + tan(a)),
        AS_IN_GLM(asin(a) + 2.0 * acos(b)),
        AS_IN_GLM(atan(a * 3.0) + atan(a, b)),
        AS_IN_GLM(sinh(a) + cosh(b) * tanh(a * 2.0)),
        AS_IN_GLM(asinh(a * 3.0) + acosh(b + 2.0) + atanh(b)),
        AS_IN_GLM(exp(a) - exp2(b)),
        AS_IN_GLM(log(a + 1.0) * log2(b + 2.0)),
        AS_IN_GLM(sqrt(abs(a) + 0.1) + inversesqrt(b + 1.0)),
        AS_IN_GLM(pow(a + 1.0, b)),
        AS_IN_GLM(floor(a * 3.0) + 2.0 * ceil(b * 3.0) + 4.0 * trunc(a * 2.0) + fract(b * 2.0) * sign(a)),
        EVERY_WAY(round(a * 5) + round_even(b * 3), roundEven(a * 5.0) + roundEven(b * 3.0)),
        AS_IN_GLM(mod(a * 4.0, b + 2.0) + mod(b, 0.25)),
        AS_IN_GLM(min(a, b) + 2.0 * max(b, 0.1)),
        AS_IN_GLM(clamp(a, -abs(b), b * b) + clamp(b, -0.2, 0.3)),
        AS_IN_GLM(step(a, b) + step(0.2, a) + smoothstep(b - 1.0, b * b + 0.5, a) + smoothstep(0.0, 0.5, b)),
        EVERY_WAY(mix(a, b, a * b) + fma(a, b, a), mix(a, b, a * b) + a * b + a),
        AS_IN_GLM(dot(a, b) + length(a) * distance(a, b)),
        AS_IN_GLM(cross(a, b) + reflect(a, normalize(b))),
        AS_IN_GLM(refract(normalize(a), normalize(b), 0.7) + faceforward(a, b, a)),
        EVERY_WAY(saturate(a * 2) + square(b), clamp(a * 2.0, 0.0, 1.0) + b * b),
        EVERY_WAY(min(a.r(), b.r()) + 2 * max(a.g(), b.g()) + clamp(a.b(), b.b() - 0.5f, b.b()),
                  std::min(a.x, b.x) + 2 * std::max(a.y, b.y) + std::clamp(a.z, b.z - 0.5, b.z)),
        EVERY_WAY(mix(a, b, tint), mix(a, b, exact_tint)),
        EVERY_WAY(mix(a, 2, a < b), mix(a, glm::dvec3(2), lessThan(a, b))),
        EVERY_WAY(select(a.r() > 0, a.zxy(), tint), a.x > 0 ? glm::dvec3(a.z, a.x, a.y) : exact_tint),
        EVERY_WAY((tint + a.r()) / (2 - b.g()) - a.b() / tint,
                  (exact_tint + a.x) / (2 - b.y) - a.z / exact_tint),
        EVERY_WAY(mix(tint, tint * tint, a) + mix(tint, -tint, b.r()),
                  mix(exact_tint, exact_tint * exact_tint, a) + mix(exact_tint, -exact_tint, b.x)),
        EVERY_WAY(
            pow(tint, a.r()) + clamp(tint, a, 1) + dot(tint, b),
            pow(exact_tint, glm::dvec3(a.x)) + clamp(exact_tint, a, glm::dvec3(1)) + dot(exact_tint, b)),
        EVERY_WAY(distance(a.r(), b.g()) + reflect(a.g(), normalize(b.b())), std::abs(a.x - b.y) - a.y),
        EVERY_WAY(glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9) * a / 8,
                  glm::dmat3(1, 2, 3, 4, 5, 6, 7, 8, 9) * a / 8.0),
    };
    Random random(5);
    for (const Differentiable& function : functions) {
        const auto any_dual = [&] {
            return Dual<Vec3>{random_vec3(random, -0.9f, 0.9f), random_vec3(random, -1, 1),
                              random_vec3(random, -1, 1)};
        };
        const Dual<Vec3> a = any_dual();
        const Dual<Vec3> b = any_dual();
        const Dual<Vec3> result = function.dual(a, b);
        WorstError slope_error;
        for (int lane = 0; lane < lane_count; ++lane) {
            for (const auto way : {&Dual<Vec3>::dx, &Dual<Vec3>::dy}) {
                const auto at = [&](double step) {
                    return function.exact(glm::dvec3(a.value[lane]) + step * glm::dvec3((a.*way)[lane]),
                                          glm::dvec3(b.value[lane]) + step * glm::dvec3((b.*way)[lane]));
                };
                const glm::dvec3 slope = (at(1e-8) - at(-1e-8)) / 2e-8;
                slope_error.add((glm::dvec3((result.*way)[lane]) - slope) / glm::max(glm::abs(slope), 1.0),
                                glm::dvec3(0));
            }
        }
        CAPTURE(function.name);
        CHECK(error_of_values(a.value, b.value, function.plain, function.exact) < 4e-6);
        CHECK(all(distance(result.value, function.plain(a.value, b.value)) < 2e-6f));
        CHECK(slope_error.value < 2e-5);
    }
}

#undef EVERY_WAY
#undef AS_IN_GLM

TEST_CASE("hyperbolic functions keep their relative error from tiny arguments to large ones") {
    WorstError error;
    for (float size = 1e-20f; size < 10; size *= 1.9f) {
        const Float x = (Float::iota() / lane_count + 1) * select((Int::iota() & 1) == 0, size, -size);
        const Vec4 result(sinh(x), cosh(x), tanh(x), asinh(x));
        const Float within_one = clamp(x, -0.99f, 0.99f);
        const Float inverse_tanh = atanh(within_one);
        for (int lane = 0; lane < lane_count; ++lane) {
            const double at = x[lane];
            error.add(glm::dvec4(result[lane]) /
                          glm::dvec4(std::sinh(at), std::cosh(at), std::tanh(at), std::asinh(at)),
                      glm::dvec4(1));
            error.add(inverse_tanh[lane] / std::atanh(double{within_one[lane]}), 1);
        }
    }
    CHECK(error.value < 3e-6);
    CHECK(tanh(Float(-1e30f))[0] == -1);
    CHECK(asinh(Float(1e30f))[0] == Approx(std::asinh(1e30)));
}

TEST_CASE("a constant Dual keeps derivatives of 0 where a slope is infinite") {
    const Dual<Vec3> zero(Vec3(0));
    CHECK(all(fwidth(sqrt(zero) + normalize(zero) + length(zero) + pow(zero, 0.5f) + acos(zero + 1) +
                     atan(zero, zero)) == 0));
}

TEST_CASE("floats split into their parts and join again") {
    Random random(6);
    const Float x = random_lanes(random, -1, 1) * exp2(random_lanes(random, -100, 127));
    Int exponent;
    const Float mantissa = frexp(x, exponent);
    CHECK(all((abs(mantissa) >= 0.5f) & (abs(mantissa) < 1) & (ldexp(mantissa, exponent) == x)));
    CHECK(all((frexp(Float(0), exponent) == 0)));
    CHECK(all(exponent == 0));
    Vec2 whole(0);
    CHECK(modf(Vec2(-2.25f, 3.5f), whole)[0] == glm::vec2(-0.25f, 0.5f));
    CHECK(whole[0] == glm::vec2(-2, 3));
}

TEST_CASE("swizzles and constructors put components where GLSL does") {
    const Vec4 v(1, 2, 3, 4);
    CHECK(v.wzyx()[0] == glm::vec4(4, 3, 2, 1));
    CHECK(v.bgra()[0] == glm::vec4(3, 2, 1, 4));
    CHECK(v.zw().yyx()[0] == glm::vec3(4, 4, 3));
    CHECK(v.a()[0] == 4);
    CHECK(all((Vec4(v.xy(), v.zw()) == v) & (Vec4(1, v.yzw()) == v) & (Vec4(v.xy(), 3, 4) == v) &
              (Vec4(1, v.yz(), 4) == v) & (Vec4(1, 2, v.zw()) == v) & (Vec3(1, v.yz()) == Vec3(v)) &
              (Vec2(v) == v.rg())));

    Dual<Vec4> dual(v, v * 10, v * 100);
    dual *= 2;
    const Dual<Vec4> joined = join(dual.zx(), 7, dual.w());
    CHECK(joined.value[0] == glm::vec4(6, 2, 7, 8));
    CHECK(joined.dx[0] == glm::vec4(60, 20, 0, 80));
    CHECK(joined.dy[0] == glm::vec4(600, 200, 0, 800));
}

TEST_CASE("Ints, Floats, Masks and glm values mix as in GLSL") {
    const Int three = 3;
    Float total = 0.5f;
    total += three;
    CHECK(all((total == 3.5f) & (three * 0.5f == 1.5f) & (three / 2 == 1) & (three < total) &
              (Int(-total) == -3)));
    CHECK(all((max(three, total) == total) & (Float(three > 2) == 1) & (sqrt(three * three) == 3)));
    CHECK(select(three > 2, three, 0.5f)[0] == 3);
    CHECK((tint * three)[0] == tint * 3.0f);
    CHECK(Vec3(three, total, 1)[0] == glm::vec3(3, 3.5f, 1));
    CHECK((total - tint)[0] == 3.5f - tint);
    CHECK((Vec2(3, 8) / glm::ivec2(2, 4))[0] == glm::vec2(1.5f, 2));
    CHECK(select(Mask::first(1), tint, 1)[1] == glm::vec3(1));
    CHECK(select(Mask::first(2), Mask::first(1), Mask(true)).bits() == (Mask(true).bits() ^ 2));
    CHECK(refract(glm::vec2(0.8f, -0.6f), glm::vec2(0, 1), total)[0] == glm::vec2(0));
    STATIC_REQUIRE(std::is_same_v<decltype(min(three, 2) + sign(three) % 2), Int>);
}

TEST_CASE("vectors compare component by component") {
    const Vec3 v(1, 2, 3);
    const auto answers = [](const Mask3& masks) { return select(masks, 1, 0)[0]; };
    CHECK(answers(less_than(v, 2)) == glm::vec3(1, 0, 0));
    CHECK(answers(less_than_equal(v, 2) & (v <= 2)) == glm::vec3(1, 1, 0));
    CHECK(answers(greater_than(v, tint * 4.0f)) == glm::vec3(0));
    CHECK(answers(greater_than_equal(v, 3) | equal(v, 1)) == glm::vec3(1, 0, 1));
    CHECK(answers(not_equal(v, v.zyx())) == glm::vec3(1, 0, 1));
    const Vec3 odd(not_a_number, -infinity, 0);
    CHECK(answers(isnan(odd)) == glm::vec3(1, 0, 0));
    CHECK(answers(isinf(odd)) == glm::vec3(0, 1, 0));
    CHECK(answers(is_finite(odd)) == glm::vec3(0, 0, 1));
    CHECK(answers(is_finite(Dual(odd))) == glm::vec3(0, 0, 1));
    CHECK(any(v > Float::iota()).bits() == 0b111);
    CHECK(all(v > Float::iota()).bits() == 0b1);
    CHECK((v == Vec3(1, Float::iota(), 3)).bits() == 0b100);
    CHECK(all(v != tint));
}

TEST_CASE("integer division and bit functions match scalar code for any values") {
    Random random(7);
    std::vector<std::int32_t> values = {
        0, 1, -1, 2, -2, 3, 7, INT32_MAX, INT32_MIN, INT32_MAX - 1, INT32_MIN + 1, 1 << 24};
    while (values.size() < 64)
        values.push_back(random.integer(-INT32_MAX / 2, INT32_MAX / 2) >> random.integer(0, 28));
    int wrong = 0;
    for (std::size_t first = 0; first < values.size(); first += lane_count) {
        const Int a = Int::load(&values[first]);
        for (const std::int32_t b : values) {
            const int offset = b & 31;
            const int count = random.integer(0, 32 - offset);
            const std::array<Int, 11> results = {a / b,
                                                 a % b,
                                                 ~a,
                                                 a << Int(b),
                                                 shift_right_unsigned(a, b),
                                                 bit_count(a),
                                                 find_lsb(a),
                                                 find_msb(a),
                                                 bitfield_reverse(a),
                                                 bitfield_extract(a, offset, count),
                                                 bitfield_insert(a, b, offset, count)};
            for (int lane = 0; lane < lane_count; ++lane) {
                const std::int64_t x = values[first + lane];
                const auto bits = std::uint32_t(x);
                const std::int64_t field = ((std::int64_t{1} << count) - 1) << offset;
                std::int64_t reversed = 0;
                for (int i = 0; i < 32; ++i) reversed = reversed * 2 + (bits >> i & 1);
                const std::array<std::int64_t, 11> expected = {
                    b == 0 ? 0 : x / b,
                    b == 0 ? x : x % b,
                    ~x,
                    bits << offset,
                    bits >> offset,
                    std::popcount(bits),
                    x == 0 ? -1 : std::countr_zero(bits),
                    31 - std::countl_zero(x < 0 ? ~bits : bits),
                    reversed,
                    count == 0 ? 0 : (x << (64 - offset - count)) >> (64 - count),
                    (x & ~field) | ((std::int64_t{b} << offset) & field)};
                for (std::size_t i = 0; i < results.size(); ++i)
                    wrong += int{results[i][lane] != std::int32_t(expected[i])};
            }
        }
    }
    CHECK(wrong == 0);

    Int n = 100;
    n /= 3, n %= 20, n <<= 2, n |= 3, n ^= 1, n &= 62, n >>= 1;
    CHECK((n++)[0] == 27);
    CHECK((--n)[0] == 27);
}

TEST_CASE("vectors pack into an Int as in GLSL") {
    const glm::vec4 color(0.2f, -1, 0.72f, 3);
    const Int packed = pack_unorm(Vec4(color));
    CHECK(std::uint32_t(packed[0]) == glm::packUnorm4x8(color));
    CHECK(difference(unpack_unorm<4>(packed)[0], glm::unpackUnorm4x8(packed[0])) < 1e-7);
    CHECK(std::uint32_t(pack_unorm(Vec2(0.2f, 0.92f))[0]) == glm::packUnorm2x16({0.2f, 0.92f}));
    CHECK(difference(unpack_unorm<2>(packed)[0], glm::unpackUnorm2x16(packed[0])) < 1e-7);
}

#if HWY_ARCH_X86
TEST_CASE("constants made at compile time hold their value in every lane") {
    CHECK(all((constant_half == 0.5f) & (constant_count == -3) & constant_yes & !constant_no));
    CHECK(all((constant_corner == 1) & (constant_sun == glm::vec3(0, 1, 0.5f)) &
              (constant_color == glm::vec4(tint, 1))));
    CHECK(all(select(constant_yes, Int(-1), 0) == -1));
}
#endif

}  // namespace tessera::testing
