#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// A FilePreview that holds a GLB file to its header, and lets any other file through.
std::uint64_t preview_glb(std::span<const std::byte> start, std::uint64_t file_size);

/// Reads the default scene of a glTF or GLB file. Any bytes give a model or an Error.
Model read_gltf(std::span<const std::byte> bytes, LoadContext& context);

}  // namespace tessera
