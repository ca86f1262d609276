#include "scene/ground_shadows.hpp"

#include <algorithm>

#include <tessera/scene/framing.hpp>

namespace tessera {

float contact_reach(const Stage& stage, int up, float height) {
    const Bounds& casters = stage.subject_bounds();
    const float width = std::max(casters.size()[(up + 1) % 3], casters.size()[(up + 2) % 3]);
    // A thing hides little of the sky from much farther away than it is high, or wide.
    return std::clamp(1.5f * (casters.max[up] - height), 0.0f, width / 2);
}

std::vector<GroundShadow> ground_shadows(const Scene& scene, const Stage& stage) {
    if (!scene.ground || stage.bounds().empty()) return {};
    const Ground ground = resolve_ground(scene, stage).value();
    if (ground.opacity == 0) return {};
    const int up = int(resolve_up(scene));
    const float on_stage = ground_height(scene, stage);
    const double height = stage.origin()[up] + on_stage;

    std::vector<GroundShadow> shadows;
    if (ground.contact > 0) {
        constexpr double visible_share = 0.4;
        shadows.push_back(
            {up, height, -glm::dmat3(1)[up], false, visible_share * contact_reach(stage, up, on_stage)});
    }
    std::vector<Light> lights;
    resolve_lights(scene, stage, lights);
    for (const Light& light : lights) {
        if (!light.shadow || light.type != LightType::directional) continue;
        const double blur = subject_size(stage) * light.shadow->disc_radius / float(light.shadow->size);
        shadows.push_back({up, height, light.direction, light.space == LightSpace::camera, blur});
    }
    return shadows;
}

}  // namespace tessera
