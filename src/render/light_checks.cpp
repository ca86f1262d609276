#include "render/light_checks.hpp"

#include <cmath>
#include <string>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/shaders/prepared_light.hpp>

#include "render/shadow_fitting.hpp"

namespace tessera::detail {
namespace {

/// 2 GiB.
constexpr std::int64_t max_shadow_texels = std::int64_t{1} << 29;

bool is_direction(const glm::vec3& vector) {
    const double length = glm::length(glm::dvec3(vector));
    return length > 0 && std::isfinite(length);
}

void require_of_light(bool holds, std::size_t index, const char* what) {
    if (!holds) throw Error("light " + std::to_string(index) + ": " + what);
}

void check_numbers(const Light& light, std::size_t index) try {
    if (light.shadow) check_fields(*light.shadow, "its shadow");
    check_fields(light);
    std::visit([](const auto& law) { check_fields(law, "its falloff"); }, light.falloff);
    std::visit([](const auto& law) { check_fields(law, "its cone"); }, light.cone);
} catch (const Error& error) {
    throw error.within("light " + std::to_string(index));
}

void check_shadow(const Light& light, std::size_t index) {
    require_of_light(light.type != LightType::hemisphere, index, "a hemisphere light casts no shadow");
    require_of_light(light.obeys_cascades_rule(), index, Light::cascades_rule);
}

}  // namespace

void check_lights(std::span<const Light> lights) {
    std::int64_t texels = 0;
    for (std::size_t i = 0; i < lights.size(); ++i) {
        const Light& light = lights[i];
        const bool is_aimed = light.type == LightType::directional || light.type == LightType::spot;
        require_of_light(!is_aimed || is_direction(light.direction), i,
                         "a light's direction must be finite and not zero");
        require_of_light(is_direction(light.up), i, "up must be finite and not zero");
        check_numbers(light, i);
        require_of_light(is_aimed || !light.projector, i,
                         "only directional and spot lights have a projector");
        require_of_light(!light.projector || light.projector.texture->format() != PixelFormat::r32u, i,
                         "a projector cannot show an r32u texture");
        if (!light.shadow) continue;
        check_shadow(light, i);
        const std::int64_t size = map_size_of(light);
        texels += size * size * (light.type == LightType::point ? 6 : light.shadow->cascades);
        if (texels > max_shadow_texels) {
            throw Error(ErrorKind::limit,
                        "light " + std::to_string(i) +
                            ": the shadow maps are past the limit of 2 GiB in all; give them a smaller size");
        }
    }
}

}  // namespace tessera::detail
