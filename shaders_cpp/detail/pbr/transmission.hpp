// KHR_materials_transmission, volume and dispersion: glass takes the place of the matte base.
#pragma once

#include <tessera/shaders/models/pbr.hpp>
#include <tessera/shaders/transmission.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// How much of the matte base is glass instead.
TESSERA_INLINE Float transmission_share(const Surface& surface, const Pbr& layers) {
    return saturate(surface.read(layers.transmission_map).x * layers.transmission);
}

/// `enters` is the share of light that is not reflected, and meets glass. The albedo tints it.
TESSERA_INLINE Transmission transmission_of(const Surface& surface, const Pbr& layers, const Float& roughness,
                                            const Float& enters) {
    return {.share = surface.albedo * enters,
            .roughness = roughness,
            .ior = layers.ior,
            .thickness = surface.read(layers.thickness_map).y * layers.thickness,
            .attenuation_color = layers.attenuation_color,
            .attenuation_distance = layers.attenuation_distance,
            .dispersion = layers.dispersion};
}

}  // namespace tessera::detail::inline TESSERA_ISA
