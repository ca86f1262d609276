#include <algorithm>
#include <limits>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <tessera/shaders/prepared_light.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

constexpr float endless = std::numeric_limits<float>::infinity();

Fade fade_of(const DistanceLaw& falloff) {
    if (const auto* law = std::get_if<LinearFalloff>(&falloff)) {
        const float width = std::max(law->end - law->start, law->end * 1e-6f);
        return {-1 / width, law->end / width};
    }
    const auto* law = std::get_if<PowerFalloff>(&falloff);
    return {-1 / reach_of(falloff), 1, law != nullptr ? law->power : 1};
}

Fade fade_of(const ConeLaw& cone) {
    if (const auto* law = std::get_if<CosineCone>(&cone)) return {1, 0, law->power};
    if (const auto* law = std::get_if<AngleCone>(&cone))
        return {-1 / glm::radians(law->angle), 1, law->power};
    const auto& law = std::get<CutoffCone>(cone);
    const float outer = portable::cos_degrees(law.outer);
    const float slope = 1 / std::max(portable::cos_degrees(law.inner) - outer, 1e-6f);
    return {slope, -outer * slope, law.squared ? 2.0f : 1.0f};
}

/// The half-angle in degrees beyond which there is no light at all.
float dark_angle(const ConeLaw& cone) {
    if (const auto* law = std::get_if<CutoffCone>(&cone)) return law->outer;
    const auto* law = std::get_if<AngleCone>(&cone);
    return law != nullptr ? law->angle : 90;
}

/// A little generous, so that rounding never culls a light from a point that it reaches.
Bounds extent_of(const Light& light, const glm::vec3& direction) {
    if (light.type == LightType::directional) return {glm::vec3(-endless), glm::vec3(endless)};
    const float reach = reach_of(light.falloff) * 1.001f;
    const glm::vec3 position = light.position;
    if (light.type != LightType::spot) return {position - reach, position + reach};

    // Along an axis, the cone goes as far as its ray that is closest to that axis.
    const auto furthest = [&](float cosine) {
        const float gap = glm::degrees(portable::acos(cosine)) - dark_angle(light.cone) - 1;
        return gap >= 90 ? 0 : reach * portable::cos_degrees(std::max(gap, 0.0f));
    };
    Bounds extent{position, position};
    for (int axis = 0; axis < 3; ++axis) {
        extent.min[axis] -= furthest(-direction[axis]);
        extent.max[axis] += furthest(direction[axis]);
    }
    return extent;
}

}  // namespace

[[gnu::noinline]] Float Fade::raised(Float ramp) const { return pow(ramp, power); }

[[gnu::noinline]] Float PreparedLight::angle_of(Float cosine) { return acos(cosine); }

float reach_of(const DistanceLaw& falloff) {
    if (const auto* law = std::get_if<InverseSquare>(&falloff)) return law->range;
    if (const auto* law = std::get_if<LinearFalloff>(&falloff)) return law->end;
    if (const auto* law = std::get_if<PowerFalloff>(&falloff)) return law->range;
    return endless;
}

float covered_angle(const ConeLaw& cone) {
    // A power of the cosine has no edge; it counts as ending where it falls to 2^-10.
    const auto* law = std::get_if<CosineCone>(&cone);
    const float angle =
        law != nullptr ? glm::degrees(portable::acos(portable::exp2(-10 / law->power))) : dark_angle(cone);
    return std::clamp(angle, 0.01f, 85.0f);
}

PreparedLight::PreparedLight(const Light& light)
    : type(light.type),
      is_tinted(light.specular || light.projector),
      has_limits(light.type == LightType::spot ||
                 reach_of(light.falloff) < std::numeric_limits<float>::infinity()),
      cone_takes_angle(std::holds_alternative<AngleCone>(light.cone)),
      radiance(light.color * light.intensity),
      position(light.position),
      falloff(light.falloff),
      distance_fade(fade_of(light.falloff)),
      backwards(-glm::normalize(glm::dvec3(light.direction))),
      cone(light.type == LightType::spot ? fade_of(light.cone) : Fade{}),
      highlight_radiance(light.specular.value_or(light.color) * light.intensity),
      extent(extent_of(light, -backwards)) {
    if (light.projector && light.type != LightType::point) projector.emplace(light);
}

void PreparedLight::set_shadow(const Shadow& its_shadow) {
    shadow = its_shadow;
    shines_through_glass = shadow.is_tinted();
    is_tinted |= shines_through_glass;
}

[[gnu::noinline]] Vec3 PreparedLight::tint_on(const Vec3& point, const Vec3& normal) const {
    return shines_through_glass ? tint_at(point) * shadow.tint(point, normal) : tint_at(point);
}

}  // namespace tessera::inline TESSERA_ISA
