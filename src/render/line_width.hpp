#pragma once

#include <algorithm>

#include <glm/vec2.hpp>

namespace tessera::detail {

/// In pixels. Lines grow with pictures whose shorter side is over 720, and points by the same factor.
inline float line_width_for(glm::ivec2 picture) {
    return std::max(1.0f, float(std::min(picture.x, picture.y)) / 720);
}

}  // namespace tessera::detail
