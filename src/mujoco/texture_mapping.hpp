// How MuJoCo lays a texture on a geom.
#pragma once

#include "mujoco/world.hpp"

namespace tessera::mujoco {

struct TextureMapping {
    /// Whether the coordinates start from the mesh's UVs, and not from its positions.
    bool follows_uvs = false;
    /// For a flat texture, a scale in xy and then a shift in zw. For a cube, a scale in xyz.
    glm::vec4 terms{1, 1, 0, 0};
};

TextureMapping texture_mapping(const Geom& geom, bool is_cube, const Visual& visual);

}  // namespace tessera::mujoco
