#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/shaders/lighting.hpp>

namespace tessera {

void Lighting::add(const Light& light) {
    if (light.type != LightType::hemisphere) {
        lights.emplace_back(light);
        return;
    }
    // mix(ground, sky, (N.up + 1) / 2) is linear in N, so any number of hemispheres cost as much as one.
    const glm::vec3 half = light.color * light.intensity / 2.0f;
    const glm::vec3 up = glm::normalize(glm::dvec3(light.up));
    ambient += half * (light.sky + light.ground);
    ambient_slope =
        ambient_slope.value_or(glm::mat3(0)) + glm::outerProduct(half * (light.sky - light.ground), up);
}

}  // namespace tessera
