// Reading a model with assimp. That runs in a process of its own, which can open no file and has limits on
// its time and memory, so a model that crashes or hangs it is only an Error here.
#pragma once

#include <cstddef>
#include <span>

#include <tessera/scene/model.hpp>

#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera {

/// For a file that identify_model takes for ModelFormat::assimp.
Model read_with_assimp(InputFile file, LoadContext& context);

/// From the bytes of a `scene` message. Throws Error unless they are exactly one scene.
ImportedScene decode_imported_scene(std::span<const std::byte> message);

}  // namespace tessera
