#include <cmath>
#include <limits>

#include <tessera/scene/animation.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

float scalar_at(const Keyframes& keys, float time) {
    float value = 0;
    sample_keyframes(keys, time, {&value, 1});
    return value;
}

/// Keys at 0 and 1 seconds, for turns about Z.
Keyframes turn_about_z(float from_degrees, float to_degrees) {
    const float from = glm::radians(from_degrees) / 2;
    const float to = glm::radians(to_degrees) / 2;
    return {{0, 1}, {0, 0, std::sin(from), std::cos(from), 0, 0, std::sin(to), std::cos(to)}};
}

float degrees_about_z(const glm::quat& rotation) {
    const glm::vec3 x = rotation * glm::vec3(1, 0, 0);
    return glm::degrees(std::atan2(x.y, x.x));
}

}  // namespace

TEST_CASE("linear keys blend, and hold outside their times") {
    const Keyframes keys{{1, 2, 6}, {10, 20, 0}};
    CHECK(scalar_at(keys, -5) == 10);
    CHECK(scalar_at(keys, 1.5f) == 15);
    CHECK(scalar_at(keys, 2) == 20);
    CHECK(scalar_at(keys, 5) == 5);
    CHECK(scalar_at(keys, std::numeric_limits<float>::infinity()) == 0);
}

TEST_CASE("step keys change exactly at their times") {
    const Keyframes keys{{1, 2}, {10, 20}, Interpolation::step};
    CHECK(scalar_at(keys, std::nextafter(2.0f, 0.0f)) == 10);
    CHECK(scalar_at(keys, 2) == 20);
}

TEST_CASE("two keys at one time make a jump") {
    const Keyframes keys{{0, 1, 1, 2}, {0, 1, 5, 6}};
    CHECK(scalar_at(keys, 0.5f) == 0.5f);
    CHECK(scalar_at(keys, 1) == 5);
}

TEST_CASE("a cubic spline reproduces any cubic from its values and slopes") {
    const auto value = [](float t) { return t * t * t - 4 * t * t + 2; };
    const auto slope = [](float t) { return 3 * t * t - 8 * t; };
    const float unused = 99;
    const Keyframes keys{
        {1, 3, 3.5f},
        {unused, value(1), slope(1), slope(3), value(3), slope(3), slope(3.5f), value(3.5f), unused},
        Interpolation::cubic_spline};
    for (int eighths = 8; eighths <= 28; ++eighths) {
        const float time = float(eighths) / 8;
        CHECK(scalar_at(keys, time) == Approx(value(time)).margin(1e-5));
    }
    CHECK(scalar_at(keys, 0) == value(1));
    CHECK(scalar_at(keys, 9) == value(3.5f));
}

TEST_CASE("rotations turn at constant speed, the shorter way") {
    const float time = GENERATE(0.0f, 0.1f, 0.25f, 0.8f, 1.0f);
    CHECK(degrees_about_z(sample_rotation(turn_about_z(0, 170), time)) == Approx(170 * time).margin(1e-3));
    CHECK(degrees_about_z(sample_rotation(turn_about_z(0, 270), time)) == Approx(-90 * time).margin(1e-3));
    CHECK(degrees_about_z(sample_rotation(turn_about_z(0, 0.1f), time)) == Approx(0.1 * time).margin(1e-4));
    CHECK(degrees_about_z(sample_rotation(turn_about_z(30, 30), time)) == Approx(30));
}

TEST_CASE("a rotation from a spline has unit length") {
    const Keyframes keys{{0, 1},
                         {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0},
                         Interpolation::cubic_spline};
    CHECK(glm::length(sample_rotation(keys, 0.5f)) == Approx(1));
    CHECK(degrees_about_z(sample_rotation(keys, 0.5f)) == Approx(90));
}

TEST_CASE("keys of the wrong size are refused") {
    CHECK_THROWS_WITH(scalar_at({}, 0), ContainsSubstring("no keys"));
    CHECK_THROWS_WITH(sample_rotation({{0}, {1, 2, 3}}, 0), ContainsSubstring("3 numbers"));
}
