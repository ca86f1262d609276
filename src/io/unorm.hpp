// Colour channels from 0 to 1, out of whatever numbers a file holds.
#pragma once

#include <algorithm>
#include <cstdint>

#include <glm/vec4.hpp>

namespace tessera {

/// Unlike std::clamp, it turns NaN to 0.
constexpr float clamp_to_unit(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

inline glm::vec4 clamp_to_unit(const glm::vec4& color) {
    return {clamp_to_unit(color.r), clamp_to_unit(color.g), clamp_to_unit(color.b), clamp_to_unit(color.a)};
}

/// The nearest byte, with 255 for 1.
constexpr std::uint8_t to_unorm8(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative, and lround is a library call
    return std::uint8_t(clamp_to_unit(value) * 255 + 0.5f);
}

}  // namespace tessera
