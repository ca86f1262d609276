#include "setting.hpp"

#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/studio.hpp>

namespace tessera::bench::gl {
namespace {

void check_drawable(const Light& light) {
    const bool is_plain = (std::holds_alternative<Attenuation>(light.falloff) ||
                           std::holds_alternative<InverseSquare>(light.falloff)) &&
                          std::holds_alternative<CutoffCone>(light.cone);
    if (!is_plain || light.type == LightType::hemisphere || light.specular || light.projector ||
        light.beam > 0)
        throw Error("a light of this kind");
    if (!light.shadow) return;
    const ShadowSettings plain{.size = light.shadow->size, .pcf = light.shadow->pcf == 1 ? 1 : 3};
    if (light.type == LightType::point || *light.shadow != plain) throw Error("a shadow of this kind");
}

/// As Tessera fits it: around the scene for a directional light, and around the cone for a spot light.
View fit_shadow(const Light& light, const Bounds& scene) {
    const bool is_spot = light.type == LightType::spot;
    const bool is_steep = std::abs(glm::normalize(light.direction).y) > 0.99f;
    glm::mat4 to_view =
        look_at(glm::vec3(0), light.direction, is_steep ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0));
    to_view[3] = to_view * glm::vec4(is_spot ? -glm::vec3(light.position) : -scene.center(), 1);
    const Bounds seen = scene.transformed(to_view);
    const float size = std::max({seen.size().x, seen.size().y, seen.size().z});
    if (is_spot) {
        const float near = std::max(-seen.max.z / 2, size * 1e-5f);
        return {to_view, perspective(2 * std::get<CutoffCone>(light.cone).outer, 1, near)};
    }
    const glm::vec3 half = seen.size() / 2.0f + glm::vec3(0, 0, size / 64);
    return {to_view, orthographic(-half.x, half.x, -half.y, half.y, -half.z, half.z)};
}

}  // namespace

Setting setting_of(const Scene& scene, std::string_view own_glsl) {
    if (scene.samples == 8) throw Error("8 samples");
    if (scene.background.a < 1 || scene.ground) throw Error("a see-through background or ground");
    if (scene.ssao || scene.bloom || !scene.probes.empty() || !scene.post_processes.empty())
        throw Error("SSAO, probes or post-processes");
    if (scene.anisotropic_filtering > 1) throw Error("anisotropic filtering");
    if (scene.tone_mapping == ToneMapping::aces) throw Error("ACES tone mapping");
    const Stage stage(scene);
    Setting setting{
        .view = view_of(resolve_camera(scene, stage, scene.width, scene.height), scene.width, scene.height),
        .ambient = resolve_ambient(scene, stage),
        .environment = resolve_environment(scene, stage),
        .tone_maps = resolve_tone_mapping(scene, stage) != ToneMapping::none,
        .exposure = scene.exposure,
        .own_glsl = own_glsl};
    if (setting.environment && setting.environment->box) throw Error("an environment in a box");
    if (setting.environment && !setting.environment->map)
        setting.environment->map = std::make_shared<const CubeMap>(make_studio());
    for (Light light : resolve_lights(scene)) {
        check_drawable(light);
        if (std::exchange(light.space, LightSpace::world) == LightSpace::camera)
            light = placed_light(light, glm::inverse(setting.view.world_to_view));
        setting.lights.push_back({light});
        if (light.shadow) setting.lights.back().shadow_view = fit_shadow(light, stage.bounds());
    }
    return setting;
}

}  // namespace tessera::bench::gl
