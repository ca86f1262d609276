#pragma once

#include "io/archives/archive.hpp"
#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// The build items of a 3MF package, each where it stands on the plate.
ImportedScene parse_3mf(const Archive& package, LoadContext& context);

}  // namespace tessera
