// Scalar functions that give the same bits on every machine, which those of <cmath> do not promise.
// Anything on the way to a pixel uses these. (std::sqrt, std::floor and the like are exact, and fine.)
#pragma once

#include <cstddef>

#include <glm/vec2.hpp>

#pragma GCC visibility push(default)
namespace tessera::portable {

float sin(float radians);
float cos(float radians);
/// Exact at multiples of 90 degrees.
float sin_degrees(float degrees);
float cos_degrees(float degrees);
float tan_degrees(float degrees);
float acos(float cosine);
float atan2(float y, float x);
float exp2(float x);
/// For x > 0.
float log2(float x);
/// 0 where base <= 0.
float pow(float base, float exponent);

/// The golden angle, in turns: its steps spread any number of samples evenly.
inline constexpr float golden_turn = 0.381966f;
/// The unit vector at `steps` times the golden angle.
glm::vec2 golden_direction(std::size_t steps);

}  // namespace tessera::portable
#pragma GCC visibility pop
