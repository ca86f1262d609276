#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/obj/mtl_parser.hpp"

namespace tessera {

/// What each entry means, starting from `plain`. Textures are loaded in parallel, each once.
std::vector<Material> make_materials(std::span<const MtlEntry> entries, const Material& plain,
                                     LoadContext& context);

/// The way that an entry's normal map, or its anisotropy, wants tangents to run; nothing if it has neither.
std::optional<TangentDirection> wanted_tangents(const MtlEntry& entry);

}  // namespace tessera
