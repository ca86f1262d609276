#pragma once

#include <cstdint>
#include <random>

#include <glm/vec3.hpp>

namespace tessera::testing {

/// Seeded numbers that, unlike the standard distributions, are the same with every standard library.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    /// Both ends are included.
    int integer(int low, int high) { return low + int(engine_() % std::uint32_t(high - low + 1)); }
    float real(float low, float high) { return low + (high - low) * (float(engine_() >> 8) * 0x1p-24f); }
    glm::vec3 point(float low, float high) { return {real(low, high), real(low, high), real(low, high)}; }

private:
    std::mt19937 engine_;
};

}  // namespace tessera::testing
