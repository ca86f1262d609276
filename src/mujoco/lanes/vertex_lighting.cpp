#include "mujoco/lanes/vertex_lighting.hpp"

#include <tessera/simd/portable_math.hpp>

namespace tessera::mujoco::inline TESSERA_ISA {

PreparedLamp::PreparedLamp(const Lamp& lamp)
    : lamp_(lamp),
      backwards_(-glm::normalize(lamp.direction)),
      least_cosine_(portable::cos_degrees(lamp.cutoff)) {
    // OpenGL refuses other cones and exponents, and keeps its defaults: a light that shines evenly all
    // around.
    if (!(lamp.cutoff <= 90)) least_cosine_ = -2;
    if (!(lamp.cutoff <= 90 && lamp.exponent <= 128)) lamp_.exponent = 0;
}

[[gnu::noinline, gnu::flatten]] Vec3 PreparedLamp::light_at(const LitPoint& point) const {
    Vec3 to_light(backwards_);
    Float strength = 1;
    if (lamp_.is_spot) {
        const Vec3 offset = lamp_.position - point.position;
        const Float distance = length(offset);
        to_light = offset * (1 / distance);
        const Float cosine = dot(to_light, Vec3(backwards_));
        const Mask in_cone = cosine >= least_cosine_;
        if (none(in_cone)) return Vec3(0);
        const glm::vec3& falloff = lamp_.attenuation;
        const Float focus = lamp_.exponent > 0 ? pow(cosine, lamp_.exponent) : Float(1);
        strength = select(in_cone, focus / polynomial(distance, falloff.x, falloff.y, falloff.z), 0);
    }
    const Float facing = dot(point.normal, to_light);
    Vec3 light = point.color * fma(Vec3(lamp_.diffuse), max(facing, 0), Vec3(lamp_.ambient));
    if (lamp_.specular != glm::vec3(0)) {
        const Float alignment = dot(point.normal, normalize(to_light + point.to_eye));
        const Float highlight = select(point.exponent > 0, pow(alignment, point.exponent), 1);
        light = fma(Vec3(lamp_.specular), select(facing > 0, highlight * point.specular, 0), light);
    }
    return select(strength > 0, light * strength, Vec3(0));
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
