#pragma once

#include <tessera/geometry/meshlets.hpp>

namespace tessera {

/// Cuts primitives into meshlets.
std::shared_ptr<const MeshletLayout> lay_out_meshlets(std::span<const glm::vec3> positions,
                                                      std::span<const std::uint32_t> indices,
                                                      Topology topology, MeshUse use);

/// Normal cones cost more than they save on a mesh that is drawn once.
enum class Cones : bool { no, yes };

/// Computes everything that depends on where the vertices are.
std::shared_ptr<const Meshlets> fit_meshlets(std::shared_ptr<const MeshletLayout> layout,
                                             std::span<const glm::vec3> positions, Cones cones);

inline bool is_finite_point(const glm::vec3& p) { return p.x * 0 + p.y * 0 + p.z * 0 == 0; }

}  // namespace tessera
