#pragma once

#include <span>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/gltf/parts.hpp"

namespace tessera::gltf {

std::vector<Skin> read_skins(const Document& document, const Hierarchy& hierarchy, Accessors& accessors);

/// One clip for each of the file's animations. `nodes` are the model's.
std::vector<Clip> read_clips(const Document& document, const Hierarchy& hierarchy,
                             std::span<const Node> nodes, const MaterialPlaces& materials,
                             Accessors& accessors, LoadContext& context);

}  // namespace tessera::gltf
