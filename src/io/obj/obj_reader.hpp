#pragma once

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Objects and groups become nodes, which own submeshes of the root's parts.
Model read_obj(InputFile file, LoadContext& context);

}  // namespace tessera
