// Reading MuJoCo's cube textures. Unlike a CubeMap, they have plain mipmaps, and each face is filtered alone.
#pragma once

#include <tessera/image/sampling.hpp>

#include "mujoco/assets.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

/// Trilinear, over the pixel's footprint.
Vec4 sample_cube(const ModelTexture& cube, const Dual<Vec3>& direction);
/// Bilinear, in one mip level.
Vec4 sample_cube(const ModelTexture& cube, const Vec3& direction, int level);

}  // namespace tessera::mujoco::inline TESSERA_ISA
