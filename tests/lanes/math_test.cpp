#include <sstream>

#include <tessera/geometry/transform.hpp>
#include <tessera/simd/portable_math.hpp>
#include <tessera/simd/print.hpp>

#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

struct LaneFunction {
    const char* name;
    Float (*lanes)(Float, Float);
    double (*exact)(double, double);
    float low, high;
    /// Relative for results above 1, and absolute below.
    double tolerance;
};

// A function of `a` and `b`, in lanes and in doubles.
#define IN_BOTH(LANES, EXACT)                 \
#LANES,                                   \
        [](Float a, [[maybe_unused]] Float b) \
             -> Float { return LANES; }, [](double a, [[maybe_unused]] double b) -> double { return EXACT; }

template <class T>
std::string printed(const T& value) {
    std::ostringstream out;
    out << value;
    return out.str();
}

}  // namespace

TEST_CASE("lane functions match double precision within their stated errors") {
    const std::vector<LaneFunction> functions = {
        {IN_BOTH(a + b, float(a + b)), -9, 9, 0},
        {IN_BOTH(a * b, float(a * b)), -9, 9, 0},
        {IN_BOTH(a / b, float(a / b)), -9, 9, 0},
        {IN_BOTH(sqrt(a), float(std::sqrt(a))), 0, 99, 0},
        {IN_BOTH(floor(a) - 3 * ceil(b), std::floor(a) - 3 * std::ceil(b)), -99, 99, 0},
        {IN_BOTH(to_float(round_to_int(a)), std::nearbyint(a)), -4e6f, 4e6f, 0},
        {IN_BOTH(to_float(to_int(a)), std::trunc(a)), -99, 99, 0},
        {IN_BOTH(min(abs(a), max(b, -a)), std::min(std::abs(a), std::max(b, -a))), -9, 9, 0},
        {IN_BOTH(step(a, b) * sign(a), b < a ? 0 : std::copysign(1, a)), -9, 9, 0},
        {IN_BOTH(mod(a, 3), a - 3 * std::floor(a / 3)), -9, 9, 1e-6},
        {IN_BOTH(smoothstep(-1, 2, a), glm::smoothstep(-1.0, 2.0, a)), -2, 3, 3e-7},
        {IN_BOTH(log2(a), std::log2(a)), 1e-3f, 4, 1e-6},
        {IN_BOTH(whole_power(a, 37), std::pow(a, 37)), 0.5f, 1, 3e-6},
        {IN_BOTH(whole_power(a, 0), 1 + 0 * a), -9, 9, 0},
        {IN_BOTH(log(a), std::log(a)), 1, 1e30f, 1e-6},
        {IN_BOTH(exp2(a), std::exp2(a)), -20, 120, 2e-7},
        {IN_BOTH(exp(a), std::exp(a)), -5, 5, 1e-6},
        {IN_BOTH(pow(a, b), std::pow(a, b)), 0, 3, 3e-6},
        {IN_BOTH(pow(a, 2000), std::pow(a, 2000)), 0.99f, 1, 1e-6},
        {IN_BOTH(sin_turns(a), std::sin(2 * std::numbers::pi * a)), -99, 99, 1.2e-7},
        {IN_BOTH(sin(a), std::sin(a)), -7, 7, 1e-6},
        {IN_BOTH(cos(a), std::cos(a)), -7, 7, 1e-6},
        {IN_BOTH(tan(a), std::tan(a)), -1.4f, 1.4f, 2e-6},
        {IN_BOTH(atan2(a, b), std::atan2(a, b)), -9, 9, 3e-7},
        {IN_BOTH(acos(a), std::acos(a)), -1, 1, 4e-7},
        {IN_BOTH(asin(a), std::asin(a)), -1, 1, 4e-7},
    };
    // A stream for each argument gives the same pairs whatever the lane count.
    Random first(1);
    Random second(11);
    for (const LaneFunction& function : functions) {
        WorstError error;
        for (int packet = 0; packet < 8192 / lane_count; ++packet) {
            const Vec2 in(random_lanes(first, function.low, function.high),
                          random_lanes(second, function.low, function.high));
            const Float result = function.lanes(in.x, in.y);
            for (int lane = 0; lane < lane_count; ++lane) {
                const double exact = function.exact(in.x[lane], in.y[lane]);
                error.add((result[lane] - exact) / std::max(1.0, std::abs(exact)), 0);
            }
        }
        CAPTURE(function.name);
        CHECK(error.value <= function.tolerance);
    }
}

#undef IN_BOTH

TEST_CASE("edge values give the answers that the headers promise") {
    const Float nan = not_a_number;
    CHECK(min(nan, 2)[0] == 2);
    CHECK(clamp(nan, -1, 2)[0] == -1);
    CHECK(to_int(nan)[0] == 0);
    CHECK(to_int(Float(1e20f))[0] == INT32_MAX);
    CHECK(to_int(Float(-infinity))[0] == INT32_MIN);
    CHECK(round(Float(2.5f))[0] == 2);
    CHECK(pow(Float(-1), 2)[0] == 0);
    CHECK(atan2(Float(0), Float(0))[0] == 0);
    CHECK(none(is_finite(nan) | is_finite(infinity)));
    CHECK(normalize(Vec3(0))[0] == glm::vec3(0));
    CHECK((Int(INT32_MAX) + 1)[0] == INT32_MIN);
    CHECK((Int(-8) >> 2)[0] == -2);
    CHECK(portable::sin_degrees(180) == 0);
    CHECK(portable::cos_degrees(-360) == 1);
    CHECK(portable::tan_degrees(60) == Approx(std::sqrt(3)).epsilon(1e-6));
}

TEST_CASE("masks keep each lane apart") {
    const Mask odd = (Int::iota() & 1) == 1;
    const Mask low = Mask::first(4);
    CHECK((odd & low).bits() == 0b1010);
    CHECK(((odd ^ low).bits() & 255) == 0b10100101);
    CHECK(Mask::from_bits(1U << (lane_count - 1))[lane_count - 1]);
    CHECK(any(Int::iota() == lane_count - 1));
    CHECK(!all(Int::iota() < lane_count - 1));
    CHECK(all(Mask::first(99) & (odd | !odd)));
    CHECK(select(odd, 3, 4)[lane_count - 1] == 3);
}

TEST_CASE("lanes choose between and mix uniform vectors") {
    CHECK(select(Int::iota() < 2, glm::vec2(1, 2), glm::vec2(3, 4))[2] == glm::vec2(3, 4));
    CHECK(mix(glm::vec3(0), glm::vec3(4, 8, 12), Float::iota() / 4)[1] == glm::vec3(1, 2, 3));
}

TEST_CASE("vector functions match glm in every lane") {
    Random random(2);
    const Vec3 a = random_vec3(random, -1, 1);
    const Vec3 b = random_vec3(random, -1, 1);
    const glm::mat4 m = make_transform({1, 2, 3}, {20, 30, 40}, {-2, 0.5f, 1});
    const Affine affine = Affine::from(m);
    const std::array<Vec3, 8> results = {cross(a, b),
                                         reflect(a, normalize(b)),
                                         mix(a, b, a.x),
                                         Vec3(dot(a, b), length(a), distance(a, b)),
                                         select(a.x < b.x, fract(a), 2 - b),
                                         (m * Vec4(a, 1)).xyz(),
                                         affine.point(a),
                                         affine.normal(a)};
    WorstError error;
    for (int lane = 0; lane < lane_count; ++lane) {
        const glm::dvec3 p = a[lane];
        const glm::dvec3 q = b[lane];
        const glm::dvec3 moved = glm::dmat4(m) * glm::dvec4(p, 1);
        const std::array<glm::dvec3, 8> expected = {
            glm::cross(p, q),
            glm::reflect(p, glm::normalize(q)),
            glm::mix(p, q, p.x),
            glm::dvec3(glm::dot(p, q), glm::length(p), glm::distance(p, q)),
            p.x < q.x ? glm::fract(p) : 2.0 - q,
            moved,
            moved,
            glm::normalize(glm::transpose(glm::inverse(glm::dmat3(m))) * p)};
        for (std::size_t i = 0; i < results.size(); ++i) error.add(results[i][lane], expected[i]);
    }
    CHECK(error.value < 1e-6);
    CHECK(all(affine.handedness() == -1));
}

TEST_CASE("Dual arithmetic carries the derivatives that finite differences give") {
    Random random(3);
    const Vec3 in = random_vec3(random, 1, 2);
    const Dual<Float> a(in.x, in.z, -0.5f);
    const Dual<Float> b(in.y, 0.25f, in.z);
    const Dual<Vec2> result =
        join(sin(a * b) - 2 / b + 1, cos(3 - a) / (a + b) * 3) * b / 2 - glm::vec2(1, 2);
    const auto exact = [](glm::dvec2 p) {
        return glm::dvec2(std::sin(p.x * p.y) - 2 / p.y + 1, std::cos(3 - p.x) / (p.x + p.y) * 3) * p.y /
                   2.0 -
               glm::dvec2(1, 2);
    };
    WorstError error;
    for (int lane = 0; lane < lane_count; ++lane) {
        const glm::dvec3 p = in[lane];
        const auto slope = [&](glm::dvec2 way) {
            return (exact(glm::dvec2(p) + way * 1e-6) - exact(glm::dvec2(p) - way * 1e-6)) / 2e-6;
        };
        error.add(result.value[lane], exact(p));
        error.add(result.dx[lane], slope({p.z, 0.25}));
        error.add(result.dy[lane], slope({-0.5, p.z}));
    }
    CHECK(error.value < 1e-5);
    CHECK(all(fwidth(fract(a)) == in.z + 0.5f));
}

TEST_CASE("gathers and their relatives move the right value to each lane") {
    std::array<std::int32_t, 80> table{};
    for (int i = 0; i < 80; ++i) table[i] = i * i;
    const Int index = (Int::iota() * 37 + 5) & 63;
    CHECK(all(simd::gather1(table.data(), index) == index * index));
    CHECK(all(simd::look_up<64>(table.data(), index) == index * index));
    CHECK(all(simd::look_up<16>(table.data(), index & 15) == (index & 15) * (index & 15)));
    const auto words = simd::gather4(table.data(), index);
    for (int k = 0; k < 4; ++k) CHECK(all(words[k] == (index + k) * (index + k)));
    CHECK(simd::least_lane(index) == std::ranges::min(index.lanes()));

    Random random(4);
    int misplaced = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const auto bits = std::uint32_t(random.integer(0, 0xffff));
        std::array<float, 32> packed{};
        simd::compress_store(simd::FloatN<16>::iota(), bits, packed.data());
        const auto spread = simd::Expander<simd::Parts<16>>(bits)(packed.data());
        for (int lane = 0, rank = 0; lane < 16; ++lane) {
            if ((bits >> lane & 1) != 0)
                misplaced += int{packed[rank++] != float(lane) || spread[lane] != float(lane)};
        }
    }
    CHECK(misplaced == 0);
}

TEST_CASE("lane values print, as one number where the lanes agree") {
    CHECK(printed(Vec3(1, 2.5f, -3)) == "(1, 2.5, -3)");
    CHECK(printed(Dual<Float>(1, 2, 3)) == "1 d/dx 2 d/dy 3");
    CHECK(printed(Mask(true)) == "true");
    CHECK(printed(Float(not_a_number)) == "nan");
    CHECK(printed(Int::iota()).starts_with("[0 1 2 "));
    CHECK(printed(Mask::first(2)) == "[11" + std::string(lane_count - 2, '0') + "]");
}

}  // namespace tessera::testing
