#include <algorithm>

#include <tessera/scene/framing.hpp>

namespace tessera {
namespace {

Light camera_light(const glm::vec3& direction, const glm::vec3& color, float intensity) {
    return {.color = color, .intensity = intensity, .space = LightSpace::camera, .direction = direction};
}

bool draws_pbr(const Stage& stage) {
    return std::ranges::find(stage.batches(), Shading::pbr, &StagedBatch::shading) != stage.batches().end();
}

/// Only physically based surfaces are lit by an environment. It is asked only without a list of lights.
bool environment_lights_everything(const Scene& scene, const Stage& stage) {
    const auto needs_lights = [](const StagedBatch& batch) {
        return batch.shading != Shading::pbr && batch.shading != Shading::unlit &&
               batch.shading != Shading::normals;
    };
    const bool is_on = !scene.environment || scene.environment->intensity > 0;
    return is_on && draws_pbr(stage) && std::ranges::none_of(stage.batches(), needs_lights);
}

}  // namespace

std::vector<Light> resolve_lights(const Scene& scene) {
    std::vector<Light> lights;
    resolve_lights(scene, Stage(scene), lights);
    return lights;
}

void resolve_lights(const Scene& scene, const Stage& stage, std::vector<Light>& lights) {
    lights.clear();
    if (scene.lights) lights = *scene.lights;
    lights.insert(lights.end(), stage.lights().begin(), stage.lights().end());
    if (scene.lights || !lights.empty()) return;
    const glm::vec3 key_direction(0.5f, -0.6f, -0.62f);
    if (!environment_lights_everything(scene, stage)) {
        // A photographer's three lights: a warm key, a cool fill, and one from behind to draw the outline.
        lights = {camera_light(key_direction, {1, 0.97f, 0.92f}, 0.8f),
                  camera_light({-0.8f, 0.1f, -0.55f}, {0.88f, 0.93f, 1}, 0.25f),
                  camera_light({-0.45f, -0.55f, 0.7f}, {1, 1, 1}, 0.35f)};
    } else if (!scene.environment || !scene.environment->map || scene.ground) {
        // The studio stands still, so a weak key that follows the camera gives shape from every side.
        // It is also what casts a shadow on the ground.
        lights = {camera_light(key_direction, glm::vec3(1), 0.3f)};
    }
    if (scene.ground && !lights.empty()) lights[0].shadow = {.size = 512, .disc_radius = 8, .disc_taps = 32};
}

glm::vec3 resolve_ambient(const Scene& scene, const Stage& stage) {
    if (scene.ambient) return *scene.ambient;
    return glm::vec3(scene.lights || environment_lights_everything(scene, stage) ? 0 : 0.12f);
}

ToneMapping resolve_tone_mapping(const Scene& scene, const Stage& stage) {
    return scene.tone_mapping.value_or(draws_pbr(stage) ? ToneMapping::neutral : ToneMapping::none);
}

std::optional<Environment> resolve_environment(const Scene& scene, const Stage& stage) {
    const auto reflects = [](const StagedBatch& batch) {
        return batch.shading == Shading::pbr || batch.material->reflection > 0;
    };
    std::optional<Environment> environment = scene.environment;
    if (!environment && !scene.lights && std::ranges::any_of(stage.batches(), reflects)) {
        // Beside other models, physically based ones get the automatic lights too, and need less of it.
        const bool adds_to_lights = draws_pbr(stage) && !environment_lights_everything(scene, stage);
        environment = {.intensity = adds_to_lights ? 0.5f : 1};
    }
    if (!environment || environment->intensity == 0) return std::nullopt;
    if (!environment->sky) environment->sky = environment->map && scene.background.a == 1;
    return environment;
}

}  // namespace tessera
