#pragma once

#include <vector>

#include <tessera/shaders/material.hpp>

#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// Takes the scene's images, and loads the textures. It changes nothing else, and reads no mesh.
std::vector<Material> make_imported_materials(ImportedScene& scene, LoadContext& context);

}  // namespace tessera
