#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/shaders/lighting.hpp>

namespace tessera::inline TESSERA_ISA {

void Lighting::add(const Light& light) {
    if (light.type != LightType::hemisphere) {
        lights.emplace_back(light);
        return;
    }
    // mix(ground, sky, (N.up + 1) / 2) is linear in N, so any number of hemispheres cost as much as one.
    const glm::vec3 half = light.color * light.intensity / 2.0f;
    const glm::vec3 up = glm::normalize(glm::dvec3(light.up));
    ambient += half * (light.sky + light.ground);
    ambient_slope =
        ambient_slope.value_or(glm::mat3(0)) + glm::outerProduct(half * (light.sky - light.ground), up);
}

[[gnu::flatten, gnu::noinline]] std::span<const Arrivals::Arrival> Arrivals::next() {
    const Surface& surface = surface_;
    Arrival* faced = found_.data();
    // Copies can stay in registers, where the compiler must assume that each store changes the originals.
    const Vec3 position = surface.position;
    const Vec3 normal = surface.normal;
    const PreparedLight* const lights = lights_;
    while (!nearby_.empty() && faced != found_.data() + found_.size()) {
        const PreparedLight& light = lights[nearby_.take()];
        const Vec3 offset = light.offset_from(position);
        const Float facing = dot(normal, offset);
        if (none(facing > 0)) continue;
        const Float distance = light.distance_of(offset);
        faced->facing = facing;
        faced->distance = distance;
        (faced++)->light = &light;
    }

    Arrival* reached = found_.data();
    for (const Arrival& arrival : std::span(found_.data(), faced)) {
        const PreparedLight& light = *arrival.light;
        const PreparedLight::Falloff falloff = light.falloff_at(surface.position, arrival.distance);
        Mask lit = arrival.facing > 0;
        if (light.has_limits) {
            lit &= falloff.strength > 0;
            if (none(lit)) continue;
        }
        if (reached != &arrival) *reached = arrival;
        reached->inverse_distance = falloff.inverse_distance;
        reached->strength = falloff.strength;
        reached->lit = lit;
        if (light.shadow)
            reached->strength *=
                light.shadow.visibility(surface.position, surface.vertex_normal, reached->distance, lit);
        ++reached;
    }
    return {found_.data(), reached};
}

}  // namespace tessera::inline TESSERA_ISA
