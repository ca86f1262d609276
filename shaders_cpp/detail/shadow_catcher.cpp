#include <tessera/shaders/detail/max_component.hpp>
#include <tessera/shaders/detail/shadow_catcher.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten, gnu::noinline]] Vec4 ShadowCatcher::operator()(const Pixel& pixel) const {
    constexpr glm::vec3 luminance(0.2126f, 0.7152f, 0.0722f);
    const PixelRays::Landing landing = rays.onto_ground(pixel, up, height);
    const Vec3& point = landing.point;

    Float offered =
        glm::dot(lighting->ambient + lighting->ambient_slope.value_or(glm::mat3(0)) * up, luminance);
    // For each colour, since glass stops some more than others.
    Vec3 blocked(0);
    for_each_light(point, *lighting, [&](const PreparedLight& light) {
        const LightSample sample = light.arriving_at(point, up);
        const Float amount =
            dot(light.tint_at(point), light.radiance * luminance) * sample.strength * max(sample.n_dot_l, 0);
        offered += amount;
        if (!light.shadow || none(amount > 0)) return;
        Vec3 arrives(light.shadow.visibility(point, up, sample.distance));
        if (light.shines_through_glass) arrives *= light.shadow.tint(point, up);
        blocked = fma(1 - arrives, amount, blocked);
    });
    const Float most_blocked = detail::max_component(blocked);
    if (none(landing.hits & (most_blocked > 0))) return Vec4(0);
    // An environment casts no shadow, so it fills those of the lights.
    if (lighting->surroundings != nullptr)
        offered += dot(lighting->surroundings->irradiance(point, up), Vec3(luminance));
    // One alpha has to darken every channel by as much as the most blocked one. The colour adds back what the
    // other channels should have kept.
    const Vec3 given_back = (most_blocked - blocked) * (1 / max(most_blocked, 1e-30f));
    return {given_back * background, select(landing.hits, saturate(most_blocked / offered) * opacity, 0)};
}

}  // namespace tessera::inline TESSERA_ISA
