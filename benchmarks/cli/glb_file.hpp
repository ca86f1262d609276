#pragma once

#include <string>

#include <tessera/scene/model.hpp>

namespace tessera::bench {

/// The bytes of a GLB file, for a model as the suite makes them: one mesh on the first node, and perhaps a
/// skeleton below it, with one clip of rotations. The material is left out.
std::string glb_file_of(const Model& model);

}  // namespace tessera::bench
