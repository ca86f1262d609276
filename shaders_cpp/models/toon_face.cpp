#include <algorithm>

#include <tessera/shaders/models/toon_face.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten, gnu::noinline]] Vec3 shade_toon_face(const Surface& surface, const Lighting& lighting,
                                                     const Vec3& forward, const Vec3& right) {
    const TextureMap& map = surface.material->face_map;
    const float sharpness = 1 / std::max(surface.material->toon_softness, 1e-6f);
    // A face is symmetrical, so one map serves for light from either side.
    const Dual<Vec2> uv = surface.coordinates_of(map);
    const Float for_right = surface.read(map).x;
    const Float for_left = sample(*map.texture, uv * glm::vec2(-1, 1) + glm::vec2(1, 0), map.sampler).x;

    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Vec2 level = normalize(Vec2(dot(light.direction, forward), dot(light.direction, right)));

        // Lit where map > ((1 - forward.L) / 2)^2. Comparing the roots gives the soft edge an even width.
        const Float margin = sqrt(select(level.y >= 0, for_right, for_left)) - (1 - level.x) * 0.5f;
        return saturate(margin * sharpness);
    });
    return fma(direct, surface.albedo, glow_and_ambient(surface, lighting));
}

}  // namespace tessera::inline TESSERA_ISA
