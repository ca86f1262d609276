#pragma once

#include <tessera/scene/model.hpp>

#include "io/input_file.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// Reads the default scene of a glTF or GLB file. Any bytes give a model or an Error.
Model read_gltf(const InputFile& file, LoadContext& context);

}  // namespace tessera
