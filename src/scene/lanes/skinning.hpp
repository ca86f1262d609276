#pragma once

#include <span>
#include <vector>

#include <glm/mat3x4.hpp>

#include <tessera/geometry/mesh.hpp>
#include <tessera/scene/animation.hpp>

namespace tessera {

/// For each joint, the three rows of its transform of the mesh. One more follows, all zeros.
using JointPalette = std::span<const glm::mat3x4>;

/// Normals and tangents may be empty.
struct VerticesAtRest {
    std::span<const glm::vec3> positions;
    std::span<const glm::vec3> normals;
    std::span<const glm::vec4> tangents;
};

/// Linear blend skinning, in place if need be.
/// Throws Error if a vertex is pulled by a joint that the palette lacks.
void skin_vertices(const VerticesAtRest& rest, std::span<const std::vector<JointWeights>> joint_weights,
                   JointPalette palette, const VertexArrays& out);

}  // namespace tessera
