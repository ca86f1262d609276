#pragma once

#include <algorithm>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace tessera {

inline double largest_coordinate(const glm::dvec3& vector) {
    const glm::dvec3 sizes = glm::abs(vector);
    return std::max({sizes.x, sizes.y, sizes.z});
}

/// This many of its own sizes from the origin, floats step by an eighth of a pixel on a thing that fills the
/// picture.
inline constexpr double far_in_sizes = 0x1p10;
/// This far from the origin, floats step by 4 mm if the unit is a metre, which shows in a close view of a
/// large site.
inline constexpr double far_in_units = 0x1p15;

/// Whether floats would visibly coarsen a thing of this size, at this distance from the origin.
inline bool is_too_far_for_floats(double distance, double size) {
    return distance > far_in_sizes * size || (distance > far_in_units && distance > 4 * size);
}

}  // namespace tessera
