#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace tessera {

/// Scales, then rotates about X, Y and Z in that order (degrees), then translates.
/// Unlike glm::rotate, it gives the same bits on every machine.
glm::mat4 make_transform(const glm::vec3& translate, const glm::vec3& rotate = glm::vec3(0),
                         const glm::vec3& scale = glm::vec3(1));

}  // namespace tessera
