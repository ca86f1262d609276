// A light that shines through an image (Segal et al., "Fast Shadows and Lighting Effects Using Texture
// Mapping", 1992): a point takes the colour at which a camera at the light would see it.
#pragma once

#include <glm/mat3x3.hpp>

#include <tessera/shaders/light.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class Projector {
public:
    /// It points to the light's image.
    explicit Projector(const Light& light);

    /// Black outside the image.
    [[nodiscard]] Vec3 color_at(const Vec3& point) const;

private:
    const TextureMap* image_;
    glm::vec3 origin_;
    /// To image widths rightwards, image heights downwards, and distance ahead.
    glm::mat3 to_image_;
    bool perspective_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
