#pragma once

#include "io/imported/imported_scene.hpp"

namespace tessera {

/// Throws Error unless each index is in range, each array has its length, each transform and key is finite,
/// and the scene is within the limits.
void check_imported_scene(const ImportedScene& scene);

}  // namespace tessera
