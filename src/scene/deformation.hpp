#pragma once

#include <span>

#include <tessera/scene/model.hpp>

#include "scene/lanes/skinning.hpp"

namespace tessera {

/// Makes `deformed` the part's mesh, morphed and then, unless the palette is empty, skinned.
/// Throws Error if the part's targets or joint weights do not fit its mesh.
void deform(const Part& part, std::span<const float> morph_weights, JointPalette palette, Mesh& deformed);

}  // namespace tessera
