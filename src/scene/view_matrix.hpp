#pragma once

#include <glm/mat4x4.hpp>

#include <tessera/scene/camera.hpp>

namespace tessera {

/// The world_to_view matrix of a camera that has a position and a target, for points measured from `origin`.
glm::mat4 view_matrix(const Camera& camera, const glm::dvec3& origin);

}  // namespace tessera
