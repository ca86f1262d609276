#include "render/glass/refraction.hpp"

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/tone_mapping.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Where a ray meets the far side of a volume.
struct VolumeExit {
    Float distance;
    /// Of unit length, pointing out.
    Vec3 normal;
};

/// A mapped or interpolated normal can face away from the eye, and is then turned until it is just grazed.
TESSERA_INLINE Vec3 facing_against(const Vec3& normal, const Vec3& direction) {
    return normalize(fma(direction, -max(dot(normal, direction) + 0.01f, 0), normal));
}

/// Each step reads the back face behind the last guess, and moves to where the ray meets that face's plane.
/// Where the map has no face of this volume, it is a slab of the material's thickness.
VolumeExit find_exit(const GlassPoint& point, const ExitMap& exits, const LeavingRay& ray,
                     const Vec3& inside) {
    constexpr int steps = 3;
    constexpr float least_cosine = 0.1f;
    const ScreenSpace& screen = exits.screen;
    const Float thickness = point.transmission.thickness;
    const Vec3 slab_normal = -point.surface.vertex_normal;
    VolumeExit exit{thickness / max(dot(inside, slab_normal), least_cosine), slab_normal};

    const Float number = volume_number(point.pixel);
    const Vec3 start = screen.offset_of(ray.entry);
    const Vec4 step = screen.step_for(inside);
    const glm::vec2 texels_per_pixel =
        glm::vec2(exits.texture->width(), exits.texture->height()) / screen.size();
    Float guess = thickness * 0.5f;
    for (int i = 0; i < steps; ++i) {
        Vec2 pixel = clamped_to(exits.area, projected(fma(step, guess, ray.origin)).xy());
        Vec4 face;
        if (i == steps - 1) {
            face = sample_level(*exits.texture, screen.uv_of(pixel), 0, Sampler::bilinear(Wrap::clamp));
        } else {
            // The nearest texel is much quicker to read, and good enough for a guess.
            const Vec2 texel = floor(pixel * texels_per_pixel);
            pixel = (texel + 0.5f) * (1.0f / texels_per_pixel);
            face = texel_under(*exits.texture, texel);
        }
        const Vec3 normal = screen.unpack_normal(face.xy());
        const Float cosine = dot(inside, normal);
        const Float distance =
            dot(screen.offset_of(Vec3(pixel, face.z)) - start, normal) / max(cosine, least_cosine);
        const Mask is_found = (face.w == number) & (distance > 0) & (cosine > 0);
        exit = {select(is_found, distance, exit.distance), select(is_found, normal, exit.normal)};
        guess = select(is_found, distance, guess * 0.25f);
    }
    return exit;
}

/// As it would leave a thin wall.
TESSERA_INLINE LeavingRay line_of_sight(const GlassPoint& point) {
    const Vec3 sight = -point.surface.to_eye();
    const Vec3 entry(point.place, point.pixel.depth());
    return {.entry = entry,
            .sight = sight,
            .position = point.surface.position,
            .origin = Vec4(entry, 1) * point.pixel.clip_w(),
            .direction = sight,
            .roughness = point.transmission.blur_roughness()};
}

/// Takes a line of sight through the volume. It is changed in place, since it is slow to copy.
[[gnu::flatten, gnu::noinline]] void cross_volume(const GlassPoint& point, const ExitMap& exits, float ior,
                                                  Passage& passage) {
    LeavingRay& ray = passage.ray;
    const Vec3 normal = facing_against(point.surface.normal, ray.sight);
    const Vec3 inside = refract(ray.sight, normal, 1 / ior);
    const VolumeExit exit = find_exit(point, exits, ray, inside);
    ray.position = fma(inside, exit.distance, ray.position);
    ray.origin = fma(exits.screen.step_for(inside), exit.distance, ray.origin);
    // The first of the two rough surfaces has half the part in the blur.
    ray.head_start = exit.distance * (0.5f / ior);
    ray.curvature = point.curvature;
    ray.is_straight = false;

    // What is reflected is taken to leave through a face that is parallel to the first. Where it could hardly
    // do so, it keeps its direction instead.
    const Vec3 bounced = reflect(inside, exit.normal);
    const Vec3 escaped = refract(bounced, faceforward(normal, bounced, normal), ior);
    passage.mirrored = normalize(mix(bounced, escaped, smoothstep(0, 0.6f, abs(dot(escaped, normal)))));

    const Vec3 inward = facing_against(-exit.normal, inside);
    const Vec3 refracted = refract(inside, inward, ior);
    const Mask gets_out = dot(refracted, refracted) > 0;
    // Past the critical angle, the reflection is the ray to follow.
    const Vec3 followed = select(dot(escaped, escaped) > 0, escaped, bounced);
    ray.direction = select(gets_out, refracted, followed);

    const Float reflectance = select(gets_out, reflectance_from_inside(-dot(inside, inward), ior), 0);
    const Vec3 arrives = passage.share * point.transmission.transmittance(point.transmission.thickness);
    passage.share = arrives * (1 - reflectance);
    passage.mirrored_share = arrives * reflectance;
}

/// A light has no size, and so shows through clear glass no more than it does through air. Rough glass
/// spreads it into a glow around the ray.
Vec3 glow_of_lights(const GlassPoint& point, const LeavingRay& ray, const Lighting& lighting) {
    const Float amount = smoothstep(0.05f, 0.15f, ray.roughness);
    if (lighting.lights.empty() || none(amount > 0)) return Vec3(0);
    Surface far_side = point.surface;
    far_side.position = ray.position;
    far_side.normal = ray.direction;
    far_side.vertex_normal = point.is_volume ? ray.direction : -point.surface.vertex_normal;
    const GgxLobe lobe(ray.direction, 1, ray.roughness);
    const auto spread = [&](const LightSample& light) {
        const Float share =
            lobe(light.direction, light.n_dot_l, light.direction + ray.direction) * light.n_dot_l;
        return select(dot(light.direction, far_side.vertex_normal) > 0, share * amount, 0);
    };
    const Vec3 glow = sum_over_lights(far_side, lighting, spread);
    return lighting.tone_mapping_gain ? tone_map_before_exposure(glow, *lighting.tone_mapping_gain) : glow;
}

}  // namespace

Float volume_number(const Pixel& pixel) {
    // A float holds 24 bits exactly. The factor is a prime, so that few volumes share a number.
    return to_float(((pixel.instance(&Placement::id) * 4099 + pixel.instance(&Placement::node)) & 0x7fffff) +
                    1);
}

Vec3 share_in_shadow(const GlassPoint& point, const ExitMap& exits) {
    const Passage passage = pass_through(point, exits);
    // Light that is bent lands elsewhere, though partly still in the shadow. That darkens the rim of a ball's
    // shadow and leaves its middle bright, much as a caustic does.
    constexpr float left_when_bent = 0.35f;
    const Float bent = smoothstep(0.05f, 0.7f, distance(passage.ray.direction, passage.ray.sight));
    return passage.share * mix(1, left_when_bent, bent);
}

Passage::Passage(const GlassPoint& point, const ExitMap& exits, float ior)
    : ray(line_of_sight(point)), share(point.transmission.share), mirrored(0), mirrored_share(0) {
    if (point.is_volume) cross_volume(point, exits, ior, *this);
}

Seen look_through(const GlassPoint& point, const Passage& passage, const Backdrop& backdrop) {
    const Seen green = backdrop.look_along(passage.ray);
    const glm::vec3 iors = point.transmission.iors();
    if (!point.is_volume || iors.r == iors.b) return green;
    const auto look_with = [&](float ior) {
        return backdrop.look_along(Passage(point, backdrop.exits, ior).ray);
    };
    const Seen red = look_with(iors.r);
    const Seen blue = look_with(iors.b);
    return {{red.light.x, green.light.y, blue.light.z},
            min(green.background_share, min(red.background_share, blue.background_share))};
}

[[gnu::flatten, gnu::noinline]] Vec3 glow_through(const GlassPoint& point, const Passage& passage,
                                                  const Backdrop& backdrop) {
    const Vec3 glow = glow_of_lights(point, passage.ray, *backdrop.lighting) * passage.share;
    if (!point.is_volume) return glow;
    return fma(backdrop.surrounding_light(passage.ray, passage.mirrored), passage.mirrored_share, glow);
}

}  // namespace tessera::detail::inline TESSERA_ISA
