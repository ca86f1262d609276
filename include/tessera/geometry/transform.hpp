#pragma once

#include <concepts>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Scales, then rotates about X, Y and Z in that order (degrees), then translates.
/// Unlike glm::rotate, it gives the same bits on every machine.
glm::mat4 make_transform(const glm::vec3& translate, const glm::vec3& rotate = glm::vec3(0),
                         const glm::vec3& scale = glm::vec3(1));

/// The same in double precision, for a translation that is given as a glm::dvec3.
template <std::same_as<glm::dvec3> Point>  // A template, so that a list in braces means the function above.
glm::dmat4 make_transform(const Point& translate, const glm::vec3& rotate = glm::vec3(0),
                          const glm::dvec3& scale = glm::dvec3(1)) {
    glm::dmat4 transform = make_transform(glm::vec3(0), rotate, scale);
    for (int axis = 0; axis < 3 && rotate == glm::vec3(0); ++axis) transform[axis][axis] = scale[axis];
    transform[3] = {translate, 1};
    return transform;
}

/// The scale and the rotation that make up a transform without shear. If it mirrors, one scale is negative.
glm::dvec3 scale_in(const glm::dmat3& linear);
glm::dmat3 rotation_in(const glm::dmat3& linear);

}  // namespace tessera
#pragma GCC visibility pop
