#pragma once

#include <cstddef>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Binary or text. Facets are flat, and face the way their corners wind; stored normals are too often wrong.
Model read_stl(std::vector<std::byte> bytes, LoadContext& context);

}  // namespace tessera
