// Light at the silhouette, which any lit model can add.
#pragma once

#include <tessera/shaders/lighting.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

inline bool has_rims(const Material& material) {
    return material.rim != glm::vec3(0) || material.fresnel_rim != glm::vec3(0);
}

/// The sum of the material's two rims.
Vec3 rim_light(const Surface& surface, const Lighting& lighting);

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
