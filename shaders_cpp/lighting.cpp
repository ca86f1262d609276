#include <algorithm>

#include <glm/geometric.hpp>

#include <tessera/shaders/lighting.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera {

PreparedLight::PreparedLight(const Light& light)
    : type(light.type),
      radiance(light.color * light.intensity),
      position(light.position),
      falloff(light.falloff),
      backwards(-glm::normalize(glm::dvec3(light.direction))) {
    const auto& cone = std::get<CutoffCone>(light.cone);
    const float outer = portable::cos_degrees(cone.outer);
    cone_slope = 1 / std::max(portable::cos_degrees(cone.inner) - outer, 1e-6f);
    cone_offset = -outer * cone_slope;
    cone_squared = cone.squared;
}

}  // namespace tessera
