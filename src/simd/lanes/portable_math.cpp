// One lane of the vector functions, so that each polynomial is written once.
#include <tessera/simd/math.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::portable {

float sin(float radians) { return tessera::sin(radians)[0]; }
float cos(float radians) { return tessera::cos(radians)[0]; }
float sin_degrees(float degrees) { return sin_turns(degrees / 360)[0]; }
float cos_degrees(float degrees) { return cos_turns(degrees / 360)[0]; }
float tan_degrees(float degrees) { return sin_degrees(degrees) / cos_degrees(degrees); }
float acos(float cosine) { return tessera::acos(cosine)[0]; }
float atan2(float y, float x) { return tessera::atan2(y, x)[0]; }
float exp2(float x) { return tessera::exp2(x)[0]; }
float log2(float x) { return tessera::log2(x)[0]; }
float pow(float base, float exponent) { return tessera::pow(base, exponent)[0]; }

glm::vec2 golden_direction(std::size_t steps) {
    const float turns = float(steps) * golden_turn;
    return {cos_turns(turns)[0], sin_turns(turns)[0]};
}

}  // namespace tessera::portable
