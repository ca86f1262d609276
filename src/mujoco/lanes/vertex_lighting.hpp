// The lighting of OpenGL's fixed-function pipeline: Blinn-Phong at each vertex, with a local viewer.
#pragma once

#include <tessera/shaders/detail/shadow_map.hpp>

#include "mujoco/world.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

/// A point of a geom, with its material.
struct LitPoint {
    Vec3 position, normal, to_eye;
    Vec3 color;
    Float specular, exponent;
};

class PreparedGlLight {
public:
    explicit PreparedGlLight(const GlLight& light);

    [[nodiscard]] Vec3 shade(const LitPoint& point) const;
    /// Against the way that the light shines.
    [[nodiscard]] const glm::vec3& backwards() const { return backwards_; }

private:
    GlLight light_;
    glm::vec3 backwards_;
    float least_cosine_;
};

/// MuJoCo draws the scene again for each light that has a shadow map, and adds the pictures. So the light of
/// each is kept apart until its shadow is known, and even its ambient part is shadowed.
struct ShadowedLight {
    PreparedGlLight light;
    /// Null if nothing is in its way.
    const ShadowMap* map;
};

struct LightSet {
    glm::vec3 eye{0};
    float ambient = 0;
    /// What the geoms' colours are multiplied by: a mirror's reflectance.
    float tint = 1;
    /// Those with no shadow map, whose light is summed at the vertices.
    std::vector<PreparedGlLight> plain;
    std::vector<ShadowedLight> shadowed;
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
