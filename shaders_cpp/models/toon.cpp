// Cel shading: Blinn-Phong, with N.L rounded up to one of a few bands or looked up in a ramp, and with the
// highlight either on or off. The edges get a slight slope,
// since multisampling smooths only those of triangles.
#include <algorithm>

#include <tessera/shaders/models/built_in.hpp>
#include <tessera/shaders/models/toon.hpp>

namespace tessera {
namespace {

/// True normals cast ugly shapes on a face, so an artist draws the shadow for several angles of the light,
/// and blends the drawings' signed distance fields into one map of when each point goes dark.
[[gnu::flatten, gnu::noinline]] Vec3 shade_face(const Toon& toon, const Surface& surface,
                                                const Lighting& lighting) {
    const Vec3 forward = normalize(surface.direction_in_world(toon.face_forward));
    const Vec3 right = normalize(surface.direction_in_world(toon.face_right));
    const TextureMap& map = toon.face_map;
    const float sharpness = 1 / std::max(toon.softness, 1e-6f);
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

}  // namespace

[[gnu::flatten]] Vec3 Toon::operator()(const Surface& surface, const Lighting& lighting) const {
    if (face_map) return shade_face(*this, surface, lighting);
    const auto steps = float(bands);
    const float sharpness = 1 / std::max(softness, 1e-6f);
    const auto diffuse = [&](Float n_dot_l) {
        if (ramp) {
            return sample_level(*ramp.texture, {n_dot_l, 0.5f}, 0, Sampler::bilinear(Wrap::clamp)).rgb();
        }
        const Float level = saturate(n_dot_l) * steps;
        return Vec3((floor(level) + saturate(fract(level) * std::max(sharpness / steps, 1.0f))) / steps);
    };

    const Vec3 specular = surface.specular();
    const Float shininess = surface.shininess();
    const Vec3 to_eye = surface.to_eye();
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Float gloss = pow(dot(surface.normal, normalize(light.direction + to_eye)), shininess);
        // Gloss changes much faster across a surface than N.L does, so its edge needs a gentler slope.
        const Vec3 highlight = specular * saturate((gloss - 0.5f) * (sharpness / 4));
        return Reflection{fma(surface.albedo, diffuse(light.n_dot_l), highlight), highlight};
    });
    return direct + glow_and_ambient(surface, lighting);
}

template const detail::LaneModel& detail::built_in<Toon>();

}  // namespace tessera
