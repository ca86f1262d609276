// The light in a scene that lists none. A display's encoding flattens differences between bright tones, so
// a pale model shows its form only if one light is far stronger than all the rest.
#include <algorithm>
#include <utility>

#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>

#include "out_of_memory.hpp"
#include "scene/light_exposure.hpp"
#include "scene/soft_box.hpp"

namespace tessera {
namespace {

/// In camera space: from above the left shoulder, so that the three faces of a box all differ.
constexpr glm::vec3 key_direction(0.45f, -0.68f, -0.58f);
constexpr float weakest_key = 0.3f;

Light camera_light(const glm::vec3& direction, const glm::vec3& color, float intensity) {
    return {.color = color, .intensity = intensity, .space = LightSpace::camera, .direction = direction};
}

/// In a photo, the environment lights every shading model that takes light at all.
bool is_lit_by_environment(const Scene& scene, const StagedBatch& batch) {
    return batch.needs.environment || (batch.needs.lights && scene.quality == Quality::photo);
}

bool uses_environment(const Scene& scene, const Stage& stage) {
    return std::ranges::any_of(stage.batches(),
                               [&](const StagedBatch& batch) { return is_lit_by_environment(scene, batch); });
}

/// Whether an environment leaves nothing in need of lights, since it lights only some shading models. The
/// scene must have no list of lights.
bool environment_lights_everything(const Scene& scene, const Stage& stage) {
    const auto needs_lights = [&](const StagedBatch& batch) {
        return batch.needs.lights && !is_lit_by_environment(scene, batch);
    };
    const bool is_on = !scene.environment || scene.environment->intensity > 0;
    return is_on && uses_environment(scene, stage) && std::ranges::none_of(stage.batches(), needs_lights);
}

std::span<const Light> lights_of_models(const Scene& scene, const Stage& stage) {
    return scene.model_lights ? stage.lights() : std::span<const Light>();
}

bool has_automatic_lights(const Scene& scene, const Stage& stage) {
    return !scene.lights && lights_of_models(scene, stage).empty();
}

bool has_three_point_lights(const Scene& scene, const Stage& stage) {
    return has_automatic_lights(scene, stage) && !environment_lights_everything(scene, stage);
}

/// The studio is dimmed wherever a key light adds to it: the automatic key, a model's sun, or a model's lamps
/// that model_light_gain has scaled.
float automatic_studio_intensity(const Scene& scene, const Stage& stage) {
    const auto is_sun = [](const Light& light) {
        return light.type == LightType::directional && light.intensity >= weakest_key;
    };
    const bool has_key = has_automatic_lights(scene, stage) || std::ranges::any_of(stage.lights(), is_sun) ||
                         detail::model_light_gain(scene, stage) != 1;
    const float alone = has_key ? 0.55f : 1;
    if (!uses_environment(scene, stage)) return 1;
    // Beside other models, physically based ones get the automatic lights too, and need less of it.
    return environment_lights_everything(scene, stage) ? alone : alone / 2;
}

/// An environment stands still, so a key that follows the camera gives shape from every side. It makes up for
/// what a dimmed studio lacks.
float key_intensity(const Scene& scene, const Stage& stage) {
    if (scene.environment && scene.environment->map) return weakest_key;
    const float studio =
        automatic_studio_intensity(scene, stage) * (scene.environment ? scene.environment->intensity : 1);
    return weakest_key + 0.6f * std::max(1 - studio, 0.0f);
}

}  // namespace

std::vector<Light> resolve_lights(const Scene& scene) {
    std::vector<Light> lights;
    resolve_lights(scene, Stage(scene), lights);
    return lights;
}

void resolve_lights(const Scene& scene, const Stage& stage, std::vector<Light>& lights) try {
    lights.clear();
    if (scene.lights) lights = *scene.lights;
    const double gain = detail::model_light_gain(scene, stage);
    for (const Light& light : lights_of_models(scene, stage))
        lights.emplace_back(light).intensity = float(light.intensity * gain);
    if (!has_automatic_lights(scene, stage)) return;
    if (has_three_point_lights(scene, stage)) {
        // A photographer's three lights: a warm key, a cool fill, and one from behind to draw the outline.
        lights = {camera_light(key_direction, {1, 0.97f, 0.92f}, 0.95f),
                  camera_light({-0.55f, 0.3f, -0.78f}, {0.88f, 0.93f, 1}, 0.12f),
                  camera_light({-0.75f, -0.1f, 0.65f}, {0.88f, 0.93f, 1}, 0.25f)};
        // Lights that stay put are seen from the far side too, which those three leave dark.
        if (scene.lighting_camera) lights.push_back(camera_light({0.3f, 0.4f, 0.87f}, glm::vec3(1), 0.55f));
    } else if (!scene.environment || !scene.environment->map ||
               (scene.ground && scene.quality == Quality::fast)) {
        // A panorama needs a key only to cast a shadow on the ground, which in a photo it does itself.
        lights = {camera_light(key_direction, glm::vec3(1), key_intensity(scene, stage))};
    }
    if (scene.ground && !lights.empty()) lights[0].shadow = detail::soft_box_shadow;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

glm::vec3 resolve_ambient(const Scene& scene, const Stage& stage) {
    if (scene.ambient) return *scene.ambient;
    if (scene.lights || environment_lights_everything(scene, stage)) return glm::vec3(0);
    // The automatic lights include a fill, which a model's own may lack.
    return glm::vec3(has_automatic_lights(scene, stage) ? 0.03f : 0.12f);
}

std::optional<Ground> resolve_ground(const Scene& scene, const Stage& stage) {
    std::optional<Ground> ground = scene.ground;
    // The fill is too weak to keep the key's shadow grey, as the light from a real room's walls would.
    if (ground && has_three_point_lights(scene, stage)) ground->opacity *= 0.65f;
    if (ground && !ground->contact) {
        const auto casts = [](const Light& light) { return light.shadow.has_value(); };
        ground->contact = scene.lights && std::ranges::any_of(*scene.lights, casts) ? 0 : 1;
    }
    return ground;
}

float ground_height(const Scene& scene, const Stage& stage) {
    const int up = int(resolve_up(scene));
    const std::optional<double>& given = scene.ground.value().height;
    return given ? float(*given - stage.origin()[up]) : stage.tight_bounds().min[up];
}

void hold_lights_still(std::span<Light> lights, const Camera& camera) {
    const glm::dmat4 pose = camera_to_world(camera, CameraAxes::opengl);
    for (Light& light : lights) {
        if (std::exchange(light.space, LightSpace::world) == LightSpace::camera)
            light = placed_light(light, pose);
    }
}

void fix_lighting(Scene& scene, const Stage& stage) try {
    if (scene.lights) return;
    std::vector<Light> lights;
    // Lights that stay their models' own still move with them.
    const bool keeps_model_lights =
        !has_automatic_lights(scene, stage) && detail::model_light_gain(scene, stage) == 1;
    if (!keeps_model_lights) resolve_lights(scene, stage, lights);
    if (scene.quality == Quality::photo && has_automatic_lights(scene, stage)) {
        for (Light& light : lights) light.shadow = detail::soft_box_shadow;
    }
    if (scene.lighting_camera) hold_lights_still(lights, *scene.lighting_camera);
    const ToneMapping tone_mapping = resolve_tone_mapping(scene, stage);
    const glm::vec3 ambient = resolve_ambient(scene, stage);
    scene.ground = resolve_ground(scene, stage);
    if (const auto environment = resolve_environment(scene, stage); environment && !environment->map)
        scene.environment = environment;
    scene.ambient = ambient;
    if (!keeps_model_lights && !stage.lights().empty()) scene.model_lights = false;
    scene.lights = std::move(lights);
    // The automatic tone mapping of a photo depends on whether the scene lists its lights.
    if (resolve_tone_mapping(scene, stage) != tone_mapping) scene.tone_mapping = tone_mapping;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

ToneMapping resolve_tone_mapping(const Scene& scene, const Stage& stage) {
    // Light that the scene has chosen for the other models is shown as it is, in a photo too.
    const bool is_own_light = scene.lights || scene.environment;
    const auto has_range = [&](const StagedBatch& batch) {
        return is_own_light ? batch.needs.environment : is_lit_by_environment(scene, batch);
    };
    const bool needs_curve = std::ranges::any_of(stage.batches(), has_range);
    return scene.tone_mapping.value_or(needs_curve ? ToneMapping::neutral : ToneMapping::none);
}

std::optional<Environment> resolve_environment(const Scene& scene, const Stage& stage) {
    const auto reflects = [&](const StagedBatch& batch) {
        return is_lit_by_environment(scene, batch) || batch.material->reflection > 0;
    };
    std::optional<Environment> environment = scene.environment;
    if (!environment && !scene.lights && std::ranges::any_of(stage.batches(), reflects))
        environment.emplace();
    if (!environment || environment->intensity == 0) return std::nullopt;
    if (!environment->map && !scene.lights)
        environment->intensity *= automatic_studio_intensity(scene, stage);
    if (!environment->sky) environment->sky = environment->map && scene.background.a == 1;
    return environment;
}

}  // namespace tessera
