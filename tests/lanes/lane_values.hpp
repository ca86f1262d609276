#pragma once

#include <tessera/error.hpp>
#include <tessera/simd/lanes.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace tessera::testing {

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// A different number in each lane.
[[gnu::noinline]] inline Float random_lanes(Random& random, float low, float high) {
    std::array<float, lane_count> values{};
    for (float& value : values) value = random.real(low, high);
    return Float::load(values.data());
}

inline Vec2 random_vec2(Random& random, float low, float high) {
    return {random_lanes(random, low, high), random_lanes(random, low, high)};
}

inline Vec3 random_vec3(Random& random, float low, float high) {
    return {random_vec2(random, low, high), random_lanes(random, low, high)};
}

}  // namespace tessera::testing
