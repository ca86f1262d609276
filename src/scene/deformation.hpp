#pragma once

#include <span>

#include <tessera/scene/model.hpp>

#include "scene/lanes/skinning.hpp"

namespace tessera {

/// The part's mesh, morphed and then, given a palette, skinned. It shares the arrays that did not change.
/// Throws Error if the part's targets or joint weights do not fit its mesh.
Mesh deform(const Part& part, std::span<const float> morph_weights, const JointPalette* palette);

}  // namespace tessera
