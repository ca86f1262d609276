#pragma once

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Faces, strips and edges; or, if there are none, a point cloud.
Model read_ply(InputFile file, LoadContext& context);

}  // namespace tessera
