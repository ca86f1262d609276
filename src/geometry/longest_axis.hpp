#pragma once

#include <glm/vec3.hpp>

namespace tessera {

/// The index of the greatest component; of equal ones, the first.
inline int longest_axis(const glm::vec3& size) {
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

}  // namespace tessera
