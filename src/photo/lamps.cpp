#include "photo/lamps.hpp"

#include "photo/directions.hpp"
#include "photo/ray_scene.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A shadow map's blur is a share of the map's width. A disc of this size blurs as much at a distance of a
/// sixth of that width.
float softness_of(const Light& light) {
    return light.shadow ? std::min(6 * light.shadow->disc_radius / float(light.shadow->size), 1.0f) : 0;
}

TESSERA_INLINE Float matte_light(const PreparedLight& light, const Vec3& position, const Vec3& normal,
                                 Float behind) {
    const LightSample sample = light.arriving_at(position, normal);
    const float luminance = glm::dot(glm::max(light.radiance, light.highlight_radiance), luminance_weights);
    return max(sample.strength * luminance * max(sample.n_dot_l, -sample.n_dot_l * behind), 0);
}

}  // namespace

Lamps::Lamps(std::span<const Light> lights, const Bounds& scene) {
    for (const Light& light : lights) {
        lighting_.add(light);
        if (light.type == LightType::hemisphere) continue;
        softness_.push_back(softness_of(light));
        tint_highlights_ |= light.specular.has_value();
    }
    lighting_.grid.build(lighting_.lights, scene);
}

LampLight Lamps::light_of(std::size_t index, const Vec3& position) const {
    const PreparedLight& light = lighting_.lights[index];
    const LightSample sample = light.arriving_at(position, Vec3(0));
    const Vec3 amount = light.tint_at(position) * sample.strength;
    return {sample.direction, amount * light.radiance, amount * light.highlight_radiance,
            light.type == LightType::directional ? endless_reach : sample.distance * 0.999f,
            softness_[index]};
}

Float Lamps::total_light(const Vec3& position, const Vec3& normal, const Float& behind) const {
    Float total = 0;
    for_each_light(position, lighting_, [&](const PreparedLight& light) {
        total += matte_light(light, position, normal, behind);
    });
    return total;
}

LampLight Lamps::choose(const Vec3& position, const Vec3& normal, const Float& behind, const Float& total,
                        const Float& number) const {
    LampLight chosen{normal, Vec3(0), Vec3(0), 0, 0};
    const Float target = number * total;
    Float passed = 0;
    for_each_light(position, lighting_, [&](const PreparedLight& light) {
        const Float own = matte_light(light, position, normal, behind);
        const Mask is_chosen = (passed <= target) & (target < passed + own);
        passed += own;
        if (none(is_chosen)) return;
        const LampLight lamp = light_of(std::size_t(&light - lighting_.lights.data()), position);
        const Float boost = total / own;
        chosen = {select(is_chosen, lamp.direction, chosen.direction),
                  select(is_chosen, lamp.color * boost, chosen.color),
                  select(is_chosen, lamp.highlight_color * boost, chosen.highlight_color),
                  select(is_chosen, lamp.reach, chosen.reach),
                  select(is_chosen, lamp.softness, chosen.softness)};
    });
    return chosen;
}

Vec3 shadow_direction(const LampLight& lamp, const Vec2& numbers) {
    const Mask is_soft = lamp.softness > 0;
    if (none(is_soft)) return lamp.direction;
    const Vec3 on_disc(point_on_disc(numbers) * lamp.softness, 1);
    return select(is_soft, normalize(Axes::about(lamp.direction).to_world(on_disc)), lamp.direction);
}

}  // namespace tessera::detail::inline TESSERA_ISA
