#pragma once

#include <span>
#include <vector>

#include <tessera/shaders/material.hpp>

#include "io/obj/mtl_parser.hpp"

namespace tessera {

/// What each entry means, starting from `plain`. Textures are loaded in parallel, each once.
std::vector<Material> make_materials(std::span<const MtlEntry> entries, const Material& plain,
                                     LoadContext& context);

}  // namespace tessera
