// The lights of a frame, and the loop over them that every shading model shares.
#pragma once

#include <optional>
#include <vector>

#include <tessera/shaders/light.hpp>
#include <tessera/shaders/shadow_map.hpp>
#include <tessera/shaders/surface.hpp>

namespace tessera {

/// A world-space Light, with what is the same for every pixel worked out.
struct PreparedLight {
    LightType type;
    glm::vec3 radiance;
    glm::vec3 position;
    DistanceLaw falloff;
    /// Of unit length, against the way the light travels.
    glm::vec3 backwards;
    /// The cone factor is saturate(cosine * cone_slope + cone_offset).
    float cone_slope = 0;
    float cone_offset = 1;
    bool cone_squared = false;
    std::optional<ShadowMap> shadow;

    explicit PreparedLight(const Light& light);
};

class ScreenOcclusion;
struct Surroundings;

struct Lighting {
    glm::vec3 ambient{0};
    /// What surfaces reflect, and the frame's SSAO. Either may be null.
    const Surroundings* surroundings = nullptr;
    const ScreenOcclusion* screen_occlusion = nullptr;
    std::vector<PreparedLight> lights;
};

/// One light, as it arrives at a surface.
struct LightSample {
    /// Of unit length, towards the light.
    Vec3 direction;
    /// Positive wherever the result counts.
    Float n_dot_l;
    /// The product of the distance, cone and shadow factors.
    Float strength;
    Float distance;
};

TESSERA_INLINE LightSample arriving_light(const PreparedLight& light, const Surface& surface) {
    if (light.type == LightType::directional)
        return {light.backwards, dot(surface.normal, light.backwards), 1, 1};

    const Vec3 offset = light.position - surface.position;
    const Float distance_squared = max(dot(offset, offset), 1e-20f);
    const Float distance = sqrt(distance_squared);
    Float dimming = distance_squared;
    if (const auto* law = std::get_if<Attenuation>(&light.falloff)) {
        dimming = fma(distance_squared, law->quadratic, fma(distance, law->linear, law->constant));
    }
    // One division serves for both 1 / distance and 1 / dimming.
    const Float both = 1 / (distance * dimming);
    const Float scale = both * dimming;
    LightSample sample{offset * scale, dot(surface.normal, offset) * scale, both * distance, distance};

    if (const auto* law = std::get_if<InverseSquare>(&light.falloff)) {
        sample.strength *= saturate(1 - square(square(distance * (1 / law->range))));
    }
    if (light.type == LightType::spot) {
        const Float cone =
            saturate(fma(dot(sample.direction, light.backwards), light.cone_slope, light.cone_offset));
        sample.strength *= light.cone_squared ? square(cone) : cone;
    }
    return sample;
}

/// Adds up each light's colour and strength times `reflect(const LightSample&)`, a Float or a Vec3.
template <class Reflect>
TESSERA_INLINE Vec3 sum_over_lights(const Surface& surface, const Lighting& lighting, Reflect reflect) {
    Vec3 sum(0);
    for (const PreparedLight& light : lighting.lights) {
        LightSample sample = arriving_light(light, surface);
        const Mask lit = (sample.n_dot_l > 0) & (sample.strength > 0);
        if (none(lit)) continue;
        if (light.shadow) {
            sample.strength *=
                light.shadow->visibility(surface.position, surface.vertex_normal, sample.distance);
        }
        sum = select(lit, fma(Vec3(light.radiance), reflect(sample) * sample.strength, sum), sum);
    }
    return sum;
}

/// Ambient light before occlusion: a surface sends back this times its albedo.
TESSERA_INLINE Vec3 ambient_light(const Surface& /*surface*/, const Lighting& lighting) {
    return lighting.ambient;
}

/// The share of ambient light that other geometry lets through. The material's own map dims it further.
TESSERA_INLINE Float openness(const Surface& surface, const Lighting& /*lighting*/) {
    return surface.baked_openness != nullptr ? saturate(*surface.baked_openness) : 1;
}

/// What a surface shows without direct light: its own glow, and ambient light on its albedo.
TESSERA_INLINE Vec3 glow_and_ambient(const Surface& surface, const Lighting& lighting) {
    const Float share = surface.occlusion() * openness(surface, lighting);
    return fma(ambient_light(surface, lighting) * share, surface.albedo, surface.emission());
}

/// A shading model gives the light that leaves a surface towards the eye.
using ShadingModel = Vec3 (*)(const Surface& surface, const Lighting& lighting);

}  // namespace tessera
