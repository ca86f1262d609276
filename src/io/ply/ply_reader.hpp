#pragma once

#include <cstddef>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Faces, strips and edges; or, if there are none, a point cloud.
Model read_ply(std::vector<std::byte> bytes, LoadContext& context);

}  // namespace tessera
