#pragma once

#include <span>
#include <vector>

#include <glm/mat3x4.hpp>

#include <tessera/scene/animation.hpp>

namespace tessera {

/// For each joint, the three rows of its transform of the mesh. One more follows, all zeros.
using JointPalette = std::vector<glm::mat3x4>;

/// Normals and tangents may be empty. 16 bytes must be readable at each element.
struct VerticesAtRest {
    std::span<const glm::vec3> positions;
    std::span<const glm::vec3> normals;
    std::span<const glm::vec4> tangents;
};

/// Each as long as the array that it is made from.
struct SkinnedVertices {
    glm::vec3* positions;
    glm::vec3* normals;
    glm::vec4* tangents;
};

/// Linear blend skinning. Throws Error if a vertex is pulled by a joint that the palette lacks.
void skin_vertices(const VerticesAtRest& rest, std::span<const std::vector<JointWeights>> joint_weights,
                   const JointPalette& palette, const SkinnedVertices& out);

}  // namespace tessera
