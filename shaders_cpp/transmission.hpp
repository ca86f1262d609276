// Glass: light that passes through a surface, as in glTF's transmission, volume and dispersion extensions.
// A model says how it lets light through, and the renderer finds what lies behind it.
#pragma once

#include <limits>

#include <tessera/shaders/surface.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// A model that sets ModelNeeds::transmits writes this to Surface::transmission, unless that is null.
struct Transmission {
    /// Of the light from behind, what the surface neither reflects nor absorbs.
    Vec3 share{0};
    /// The surface's own. How much that blurs depends on `ior` too.
    Float roughness = 0;
    float ior = 1.5f;

    // These count only under Transmits::volume.
    /// In the mesh's own units.
    Float thickness = 0;
    /// What white light turns to over `attenuation_distance`, which is in the world's units.
    glm::vec3 attenuation_color{1};
    float attenuation_distance = std::numeric_limits<float>::infinity();
    /// 20 over the Abbe number.
    float dispersion = 0;

    /// Beer and Lambert's law: what is left of the light after this distance in the volume.
    [[nodiscard]] Vec3 transmittance(const Float& distance) const;
    /// The indices of refraction for red, green and blue. None is below 1.
    [[nodiscard]] glm::vec3 iors() const;
    /// The roughness of a mirror that would blur as much as passing through does.
    [[nodiscard]] Float blur_roughness() const;
};

/// The share of light that a smooth boundary reflects on its way out of a volume, by Schlick's approximation.
/// `cosine` is that of the angle to the normal on the inside. Past the critical angle, all is reflected.
Float reflectance_from_inside(const Float& cosine, float ior);

/// For a layer over the glass, which lets only `share` of the light by.
TESSERA_INLINE void dim_transmission(const Surface& surface, const Float& share) {
    if (surface.transmission != nullptr) surface.transmission->share *= share;
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
