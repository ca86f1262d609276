#include "mujoco/lanes/vertex_lighting.hpp"

#include <tessera/simd/portable_math.hpp>

namespace tessera::mujoco::inline TESSERA_ISA {

PreparedGlLight::PreparedGlLight(const GlLight& light)
    : light_(light),
      backwards_(-glm::normalize(light.direction)),
      least_cosine_(portable::cos_degrees(light.cutoff)) {
    // OpenGL refuses other cones and exponents, and keeps its defaults: a light that shines evenly all
    // around.
    if (!(light.cutoff <= 90)) least_cosine_ = -2;
    if (!(light.cutoff <= 90 && light.exponent <= 128)) light_.exponent = 0;
}

[[gnu::noinline, gnu::flatten]] Vec3 PreparedGlLight::shade(const LitPoint& point) const {
    Vec3 to_light(backwards_);
    Float strength = 1;
    if (light_.is_spot) {
        const Vec3 offset = light_.position - point.position;
        const Float distance = length(offset);
        to_light = offset * (1 / distance);
        const Float cosine = dot(to_light, Vec3(backwards_));
        const Mask in_cone = cosine >= least_cosine_;
        if (none(in_cone)) return Vec3(0);
        const glm::vec3& falloff = light_.attenuation;
        const Float focus = light_.exponent > 0 ? pow(cosine, light_.exponent) : Float(1);
        strength = select(in_cone, focus / polynomial(distance, falloff.x, falloff.y, falloff.z), 0);
    }
    const Float facing = dot(point.normal, to_light);
    Vec3 lit = point.color * fma(Vec3(light_.diffuse), max(facing, 0), Vec3(light_.ambient));
    if (light_.specular != glm::vec3(0)) {
        const Float alignment = dot(point.normal, normalize(to_light + point.to_eye));
        const Float highlight = select(point.exponent > 0, pow(alignment, point.exponent), 1);
        lit = fma(Vec3(light_.specular), select(facing > 0, highlight * point.specular, 0), lit);
    }
    return select(strength > 0, lit * strength, Vec3(0));
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
