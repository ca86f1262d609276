#pragma once

#include <cstddef>
#include <span>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Reads the default scene of a glTF or GLB file. Any bytes give a model or an Error.
Model read_gltf(std::span<const std::byte> bytes, LoadContext& context);

}  // namespace tessera
