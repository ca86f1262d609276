#pragma once

#include <tessera/geometry/detail/meshlets.hpp>

namespace tessera {

// Both functions reuse the memory of what they overwrite.

/// Cuts primitives into meshlets.
void lay_out_meshlets(MeshletLayout& layout, std::span<const glm::vec3> positions,
                      std::span<const std::uint32_t> indices, Topology topology, MeshUse use);

/// Normal cones cost more than they save on a mesh that is drawn once.
enum class Cones : bool { no, yes };

/// Computes, for the layout that `fitted` points to, everything that depends on where the vertices are.
void fit_meshlets(Meshlets& fitted, std::span<const glm::vec3> positions, Cones cones);

}  // namespace tessera
