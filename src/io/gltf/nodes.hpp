#pragma once

#include <tessera/scene/model.hpp>

#include "io/gltf/parts.hpp"

namespace tessera::gltf {

/// Fills in the model's nodes, with their cameras, lights and instances. Its parts and skins must be there.
/// Throws Error if they would draw or deform more than the limits allow.
void read_nodes(const Document& document, const Hierarchy& hierarchy, const PartsOfMesh& parts_of_mesh,
                Accessors& accessors, LoadContext& context, Model& model);

}  // namespace tessera::gltf
