#pragma once

#include <cstdint>
#include <span>

#include <tessera/geometry/bounds.hpp>

namespace tessera {

/// Gives each vertex the mean of its triangles' normals, weighted by their area.
void average_normals(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                     const Bounds& bounds, std::span<glm::vec3> normals);

}  // namespace tessera
