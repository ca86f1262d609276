#pragma once

#include <cstddef>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/gltf/accessors.hpp"
#include "io/gltf/hierarchy.hpp"

namespace tessera::gltf {

/// For each of the file's meshes, its indices into Model::parts; none if the scene does not show it.
using PartsOfMesh = std::vector<std::vector<std::size_t>>;

/// Fills in the model's parts and materials with what the scene shows. Meshes and images load in parallel.
PartsOfMesh read_parts(const Document& document, const Hierarchy& hierarchy, Accessors& accessors,
                       LoadContext& context, Model& model);

}  // namespace tessera::gltf
