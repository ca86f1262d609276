// glTF gives lights in lux and candela, and leaves the exposure to the viewer. Some exporters write real
// values, hundreds of times what a display can show. Others write values near 1, to be shown as they are.
#include "scene/light_exposure.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace tessera::detail {
namespace {

// Levels of light, where 1 makes a white surface white.
constexpr double brightest_modest_level = 4;
constexpr double dimmest_modest_level = 0.02;
/// The level that lights are scaled to. It is below 1, since the studio or the ambient light adds to it.
constexpr double exposed_level = 0.65;
/// About 300 candela. A weaker lamp in or by a model, like a lantern's, is meant to burn out what it touches.
constexpr double strongest_bulb = 100;

double peak_of(const Light& light) {
    return double(light.intensity) * std::max({light.color.r, light.color.g, light.color.b});
}

bool has_physical_units(const Light& light) {
    if (light.type == LightType::directional) return true;
    return light.type != LightType::hemisphere && light.space == LightSpace::world &&
           std::holds_alternative<InverseSquare>(light.falloff);
}

double distance_to(const WorldBounds& box, const Light& light) {
    return glm::distance(light.position, glm::clamp(light.position, box.min, box.max));
}

/// The level that a light gives on the nearest side of the subject, taking no lamp to be closer than
/// `least_distance`.
double level_on(const WorldBounds& subject, const Light& light, double least_distance) {
    if (light.type == LightType::directional) return peak_of(light);
    const double gap = distance_to(subject, light);
    if (gap >= std::get<InverseSquare>(light.falloff).range) return 0;
    const double distance = std::max(gap, least_distance);
    return peak_of(light) / (distance * distance);
}

bool is_bulb_of(const WorldBounds& subject, const Light& light, double size) {
    return light.type != LightType::directional && peak_of(light) < strongest_bulb &&
           distance_to(subject, light) < size;
}

}  // namespace

double model_light_gain(const Scene& scene, const Stage& stage) {
    if (scene.lights || scene.exposure != 0 || !scene.model_lights || stage.bounds().empty()) return 1;
    if (!std::ranges::all_of(stage.lights(), has_physical_units)) return 1;
    const WorldBounds subject = stage.to_world(stage.subject_bounds());
    const double size = glm::distance(subject.min, subject.max);

    double typical = 0;
    double without_bulbs = 0;
    double beside_lamps = 0;
    for (const Light& light : stage.lights()) {
        const double level = level_on(subject, light, size / 4);
        typical += level;
        if (!is_bulb_of(subject, light, size)) without_bulbs += level;
        beside_lamps += level_on(subject, light, size / 64);
    }
    // Under a panorama, faint lights are only accents.
    const bool has_panorama = scene.environment && scene.environment->map;
    const bool is_too_dim = beside_lamps < dimmest_modest_level && !has_panorama;
    const bool is_too_bright = without_bulbs > brightest_modest_level;
    return (is_too_dim || is_too_bright) && std::isnormal(typical) ? exposed_level / typical : 1;
}

}  // namespace tessera::detail
