#pragma once

#include <tessera/image/cube_map.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// A photographer's studio in neutral grey: soft boxes above a floor that ends in a level horizon.
CubeMap make_studio();

}  // namespace tessera
#pragma GCC visibility pop
