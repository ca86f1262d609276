// What the layers of the Pbr model share. Each layer is a file in this folder, and models/pbr.cpp stacks
// them.
#pragma once

#include <tessera/shaders/detail/max_component.hpp>
#include <tessera/shaders/lighting.hpp>
#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/models/pbr.hpp>
#include <tessera/shaders/scattering.hpp>
#include <tessera/shaders/surroundings.hpp>
#include <tessera/shaders/transmission.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// A surface with the maps of its base read.
struct PbrPoint {
    const Surface& surface;
    const Lighting& lighting;
    Vec3 to_eye;
    Float n_dot_v, metallic, roughness;
    /// The share of ambient light that arrives.
    Float ambient_visibility;
};

/// The one lookup in the prefiltered environment that stands for a specular lobe: the lobe's dominant
/// direction, and the roughness that chooses the blur.
struct EnvironmentLookup {
    Vec3 direction;
    Float roughness;
};

/// The environment is prefiltered for a lobe seen head-on. Seen obliquely a lobe is narrower, and so reads it
/// at a lower roughness. The constants here and in dominant_lookup are fitted to the lobe's exact integral
/// over four panoramas.
TESSERA_INLINE Float oblique_roughness(Float roughness, Float n_dot_v) {
    return fma(roughness * (1 - roughness), fma(n_dot_v, 0.5f, -0.5f), roughness);
}

/// The rougher a surface, the more its lobe leans from the mirror direction to the normal. A non-metal's
/// leans less, since Fresnel's term favours the light that comes in low.
TESSERA_INLINE EnvironmentLookup dominant_lookup(const Vec3& normal, const Vec3& to_eye, Float n_dot_v,
                                                 Float roughness, Float metallic) {
    const Float lean = square(roughness) * fma(fma(metallic, -0.6f, 0.6f), n_dot_v - 1, 1);
    return {mix(reflect(-to_eye, normal), normal, lean), oblique_roughness(roughness, n_dot_v)};
}

/// The share of ambient light that reaches a lobe, where `rise` is the sine of its angle above the surface.
/// What blocks that light mostly stands near the horizon, so a narrow lobe gets more than the average if it
/// looks up, and less if it looks along the surface.
TESSERA_INLINE Float specular_occlusion(Float average, Float rise, Float roughness) {
    const Float contrast = fma(-roughness, roughness, 1) * fma(-average, average, average);
    return saturate(fma(fma(4 * rise, abs(rise), -2), contrast, average));
}

/// What a specular lobe sees of the surroundings, if there are any.
TESSERA_INLINE Vec3 prefiltered_radiance(const PbrPoint& point, const EnvironmentLookup& lookup) {
    const Surroundings* surroundings = point.lighting.surroundings;
    if (surroundings == nullptr) return Vec3(0);
    const Surface& surface = point.surface;
    const Float rise = dot(lookup.direction, surface.vertex_normal);
    Vec3 share(specular_occlusion(point.ambient_visibility, rise, lookup.roughness));
    // A normal map can turn the reflection into the surface itself, whose colour it then takes.
    if (any(rise < 0)) share *= fma(surface.albedo - 1, 1 - square(saturate(1 + rise)), Vec3(1));
    return surroundings->reflection(surface.position, lookup.direction, lookup.roughness) * share;
}

/// For a layer that lets only a share of the light through to those below it.
TESSERA_INLINE void dim_lower_layers(const PbrPoint& point, Float share) {
    dim_transmission(point.surface, share);
    if (Scattering* scattering = point.lighting.scattering) [[unlikely]] {
        scattering->matte *= share;
        scattering->translucent *= share;
        scattering->gloss.share *= share;
    }
}

/// What a white matte surface that faces `normal` sends back of the surroundings and the ambient light.
TESSERA_INLINE Vec3 indirect_diffuse(const PbrPoint& point, const Vec3& normal) {
    const Lighting& lighting = point.lighting;
    Vec3 light =
        lighting.ambient_slope ? *lighting.ambient_slope * normal + lighting.ambient : Vec3(lighting.ambient);
    if (lighting.surroundings != nullptr)
        light += lighting.surroundings->irradiance(point.surface.position, normal);
    return light * point.ambient_visibility;
}

}  // namespace tessera::detail::inline TESSERA_ISA
