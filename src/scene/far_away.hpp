#pragma once

#include <algorithm>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace tessera {

inline double largest_coordinate(const glm::dvec3& vector) {
    const glm::dvec3 sizes = glm::abs(vector);
    return std::max({sizes.x, sizes.y, sizes.z});
}

/// Whether floats would visibly coarsen a thing of this size, at this distance from the origin.
inline bool is_too_far_for_floats(double distance, double size) {
    // At 2^10 sizes away floats step by an eighth of a pixel, if the thing fills the picture.
    // From 2^15 on they step by 4 mm if the unit is a metre, which shows in a close view of a large site.
    return distance > 0x1p10 * size || (distance > 0x1p15 && distance > 4 * size);
}

}  // namespace tessera
