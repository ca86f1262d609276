// KHR_materials_ior and KHR_materials_specular: how much a non-metal reflects.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Schlick's approximation of Fresnel's term goes from `r0` head-on to `r90` at a grazing angle.
struct Reflectance {
    Vec3 r0;
    Float r90;

    [[nodiscard]] TESSERA_INLINE Vec3 at(Float cosine) const {
        return mix(r0, Vec3(r90), schlick_weight(cosine));
    }
};

/// The share of light that is reflected head-on, where indices of refraction `a` and `b` meet.
template <class Number>
TESSERA_INLINE Number reflectance_between(Number a, Number b) {
    const Number amplitude = (a - b) / (a + b);
    return amplitude * amplitude;
}

/// The index of refraction at which a non-metal reflects Material::fresnel_r0.
inline constexpr float usual_ior = 1.5f;

TESSERA_INLINE bool changes_reflectance(const Pbr& layers) {
    return layers.ior != usual_ior || layers.specular_weight != 1 || layers.specular_weight_map ||
           layers.specular_color != glm::vec3(1) || layers.specular_color_map;
}

TESSERA_INLINE Reflectance dielectric_reflectance(const Surface& surface, const Pbr& layers) {
    const float by_ior = reflectance_between(layers.ior, 1.0f) / reflectance_between(usual_ior, 1.0f);
    const Vec3 tinted = surface.read(layers.specular_color_map, layers.specular_color) *
                        (surface.material->fresnel_r0 * by_ior);
    const Float weight = saturate(surface.read(layers.specular_weight_map).w * layers.specular_weight);
    return {saturate(tinted) * weight, weight};
}

}  // namespace tessera::detail::inline TESSERA_ISA
