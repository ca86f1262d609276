// The lights of a frame, and the loop over them that every shading model shares.
#pragma once

#include <optional>
#include <vector>

#include <tessera/shaders/detail/held_model.hpp>
#include <tessera/shaders/detail/light_grid.hpp>
#include <tessera/shaders/detail/screen_occlusion.hpp>
#include <tessera/shaders/prepared_light.hpp>
#include <tessera/shaders/surface.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

struct Scattering;
struct Surroundings;

struct Lighting {
    glm::vec3 ambient{0};
    /// What surfaces reflect, and the frame's SSAO. Either may be null.
    const Surroundings* surroundings = nullptr;
    const ScreenOcclusion* screen_occlusion = nullptr;
    std::vector<PreparedLight> lights;
    /// Optional, and only for speed. Rebuild it when `lights` changes.
    LightGrid grid;
    /// Hemisphere lights add their mean to `ambient`, and this times the normal.
    std::optional<glm::mat3> ambient_slope;
    /// A plane, for point clouds of one colour: its value is 0 at their nearest points and 1 at the farthest.
    glm::vec4 depth_cue{0};
    /// If set, lit surfaces are tone-mapped as they are shaded, for a picture that is exposed by this factor.
    std::optional<float> tone_mapping_gain;
    /// True in a photo, where the lights are samples of all that surrounds the point. What passes through
    /// glass is then traced, and a model leaves it out.
    bool is_traced = false;
    /// If not null, a photo is asking where the surface sends light. See scattering.hpp.
    Scattering* scattering = nullptr;

    /// Adds a light in world space, without its shadow.
    void add(const Light& light);
};

/// Calls visit(const PreparedLight&), in order, for each light that may reach one of the positions.
template <class Visit>
TESSERA_INLINE void for_each_light(const Vec3& position, const Lighting& lighting, Visit visit) {
    for (LightGrid::Nearby nearby = lighting.grid.near(position, lighting.lights.size()); !nearby.empty();)
        visit(lighting.lights[nearby.take()]);
}

/// Finds the lights that reach a surface, a few at a time. A light needs a square root, a division and a
/// shadow lookup, each of which waits for the one before. Taking all of them through one step before the next
/// lets those waits overlap.
class Arrivals {
public:
    struct Arrival {
        /// The dot product of the normal and PreparedLight::offset_from.
        Float facing;
        Float distance, inverse_distance, strength;
        Mask lit;
        const PreparedLight* light;

        [[nodiscard]] TESSERA_INLINE LightSample at(const Vec3& point) const {
            return {light->offset_from(point) * inverse_distance, facing * inverse_distance, strength,
                    distance};
        }
    };

    TESSERA_INLINE Arrivals(const Surface& surface, const Lighting& lighting)
        : surface_(surface),
          lights_(lighting.lights.data()),
          nearby_(lighting.grid.near(surface.position, lighting.lights.size())) {}

    [[nodiscard]] bool done() const { return nearby_.empty(); }
    /// The next few lights that reach the surface, in order. It may return none even though done() is still
    /// false.
    std::span<const Arrival> next();

private:
    const Surface& surface_;
    const PreparedLight* lights_;
    LightGrid::Nearby nearby_;
    std::array<Arrival, 16> found_;
};

/// What a model reflects of one light, and the part of that which takes the light's highlight colour.
struct Reflection {
    Vec3 whole;
    Vec3 highlight;
};

TESSERA_INLINE Reflection as_reflection(const Reflection& reflection) { return reflection; }
TESSERA_INLINE Reflection as_reflection(const Vec3& diffuse) { return {diffuse, Vec3(0)}; }
TESSERA_INLINE Reflection as_reflection(Float diffuse) { return {Vec3(diffuse), Vec3(0)}; }

/// Adds up each light's colour and strength times `reflect(const LightSample&)`, which gives a Float, a Vec3
/// or a Reflection.
template <class Reflect>
TESSERA_INLINE Vec3 sum_over_lights(const Surface& surface, const Lighting& lighting, Reflect reflect) {
    Vec3 sum(0);
    for (Arrivals arrivals(surface, lighting); !arrivals.done();) {
        for (const Arrivals::Arrival& arrival : arrivals.next()) {
            const PreparedLight& light = *arrival.light;
            const LightSample sample = arrival.at(surface.position);
            if (light.is_tinted) [[unlikely]] {
                const Reflection parts = as_reflection(reflect(sample));
                const Vec3 colored = fma(parts.whole - parts.highlight, light.radiance,
                                         parts.highlight * light.highlight_radiance);
                const Vec3 tint = light.tint_on(surface.position, surface.vertex_normal);
                sum = select(arrival.lit, fma(colored, tint * sample.strength, sum), sum);
            } else {
                const Vec3 reflected = as_reflection(reflect(sample)).whole * sample.strength;
                sum = select(arrival.lit, fma(Vec3(light.radiance), reflected, sum), sum);
            }
        }
    }
    return sum;
}

/// A quicker sum_over_lights, for models with Lambert's diffuse term and a highlight of one colour.
/// `shine(const LightSample&)` gives a Float, or an empty optional if it would be 0 in every lane.
template <class Shine>
TESSERA_INLINE Lobes sum_lobes(const Surface& surface, const Lighting& lighting, Shine shine) {
    Lobes sums{Vec3(0), Vec3(0)};
    for (Arrivals arrivals(surface, lighting); !arrivals.done();) {
        for (const Arrivals::Arrival& arrival : arrivals.next()) {
            const PreparedLight& light = *arrival.light;
            const LightSample sample = arrival.at(surface.position);
            const auto add = [&](const Vec3& color, const Vec3& highlight_color)
                __attribute__((always_inline)) {
                sums.diffuse = select(arrival.lit, fma(color, sample.n_dot_l * sample.strength, sums.diffuse),
                                      sums.diffuse);
                if (const std::optional<Float> highlight = shine(sample))
                    sums.highlight = select(
                        arrival.lit, fma(highlight_color, *highlight * sample.strength, sums.highlight),
                        sums.highlight);
            };
            if (light.is_tinted) [[unlikely]] {
                const Vec3 tint = light.tint_on(surface.position, surface.vertex_normal);
                add(tint * light.radiance, tint * light.highlight_radiance);
            } else {
                add(light.radiance, light.highlight_radiance);
            }
        }
    }
    return sums;
}

/// Ambient light before occlusion: a surface sends back this times its albedo.
TESSERA_INLINE Vec3 ambient_light(const Surface& surface, const Lighting& lighting) {
    if (lighting.ambient_slope) [[unlikely]]
        return *lighting.ambient_slope * surface.normal + lighting.ambient;
    return lighting.ambient;
}

/// The share of ambient light that other geometry lets through. The material's own map dims it further.
TESSERA_INLINE Float ambient_visibility(const Surface& surface, const Lighting& lighting) {
    const Float baked = surface.baked_visibility != nullptr ? saturate(*surface.baked_visibility) : 1;
    return lighting.screen_occlusion != nullptr
               ? baked * lighting.screen_occlusion->visibility(surface.position)
               : baked;
}

/// What a surface with Material::reflection mirrors of its surroundings.
Vec3 mirror_image(const Surface& surface, const Surroundings& surroundings);

/// What a surface shows without direct light: its own glow, ambient light on its albedo, and what it mirrors.
TESSERA_INLINE Vec3 glow_and_ambient(const Surface& surface, const Lighting& lighting) {
    const Float share = surface.occlusion() * ambient_visibility(surface, lighting);
    const Vec3 light = fma(ambient_light(surface, lighting) * share, surface.albedo, surface.emission());
    if (lighting.surroundings == nullptr || surface.material->reflection == 0) return light;
    return fma(mirror_image(surface, *lighting.surroundings), share, light);
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
