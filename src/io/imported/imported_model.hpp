#pragma once

#include <tessera/scene/model.hpp>

#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// Trusts nothing in the scene. Throws Error if it is not sound, is past a limit, or has nothing to draw.
Model build_imported_model(ImportedScene scene, LoadContext& context);

}  // namespace tessera
