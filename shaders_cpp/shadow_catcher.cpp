#include <tessera/shaders/shadow_catcher.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten, gnu::noinline]] Vec4 ShadowCatcher::operator()(const Pixel& pixel) const {
    constexpr glm::vec3 luminance(0.2126f, 0.7152f, 0.0722f);
    constexpr glm::vec3 up(0, 1, 0);
    const PixelRays::Ray ray = rays.through(pixel);
    const Mask hits = (ray.direction.y < 0) & (ray.origin.y > height);
    const Vec3 point =
        fma(ray.direction, select(hits, (height - ray.origin.y) / ray.direction.y, 0), ray.origin);

    Float offered =
        glm::dot(lighting->ambient + lighting->ambient_slope.value_or(glm::mat3(0)) * up, luminance);
    Float blocked = 0;
    for_each_light(point, *lighting, [&](const PreparedLight& light) {
        const LightSample sample = light.arriving_at(point, up);
        const Float amount =
            dot(light.tint_at(point), light.radiance * luminance) * sample.strength * max(sample.n_dot_l, 0);
        offered += amount;
        if (light.shadow && any(amount > 0))
            blocked = fma(amount, 1 - light.shadow.visibility(point, up, sample.distance), blocked);
    });
    return {Vec3(0), select(hits, saturate(blocked / offered) * opacity, 0)};
}

}  // namespace tessera::inline TESSERA_ISA
