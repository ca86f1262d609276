#include "render/frame_lights.hpp"

#include <cmath>
#include <utility>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>

#include "render/material_draws.hpp"
#include "render/shadow_fitting.hpp"

namespace tessera::detail {
namespace {

void check_light(const Light& light) {
    const double length = glm::length(glm::dvec3(light.direction));
    if (light.type != LightType::point && !(length > 0 && std::isfinite(length))) {
        throw Error("a light's direction must be finite and not zero");
    }
    if (!light.shadow) return;
    if (light.type == LightType::point) throw Error("only directional and spot lights cast shadows");
    if (light.shadow->pcf < 1 || light.shadow->pcf > max_compare_box)
        throw Error("a shadow's pcf must be from 1 to 9");
    if (light.shadow->size < 1 || light.shadow->size > max_image_size)
        throw Error("a shadow's size must be from 1 to 16384");
}

}  // namespace

PassStats FrameLights::prepare(const Scene& scene, const Stage& stage, const View& view, Pipeline& pipeline,
                               Lighting& lighting) {
    stats_ = {};
    resolve_lights(scene, stage, lights_);
    lighting.ambient = resolve_ambient(scene, stage);
    lighting.lights.clear();
    std::size_t shadow_count = 0;
    for (Light& light : lights_) {
        check_light(light);
        if (std::exchange(light.space, LightSpace::world) == LightSpace::camera)
            light = placed_light(light, glm::inverse(view.world_to_view));
        PreparedLight& prepared = lighting.lights.emplace_back(light);
        if (!light.shadow || stage.bounds().empty()) continue;
        if (shadow_count == 0) visible_corners(stage.bounds(), view, receivers_);
        prepared.shadow = draw_shadow_map(light, stage, pipeline, shadow_count++);
    }
    return stats_;
}

ShadowMap FrameLights::draw_shadow_map(const Light& light, const Stage& stage, Pipeline& pipeline,
                                       std::size_t index) {
    const ShadowSettings& settings = *light.shadow;
    if (index == shadow_maps_.size())
        shadow_maps_.emplace_back(settings.size, settings.size, PixelFormat::r32f);
    Texture& map = shadow_maps_[index];
    if (map.width() != settings.size) map = Texture(settings.size, settings.size, PixelFormat::r32f);

    const View view = shadow_view(light, stage.bounds());
    const Rect area = shadow_area(view, settings, receivers_);
    const PassSetup setup{.depth = {map.view()}, .view = view, .area = area};
    if (pass_) {
        pass_->reset(setup);
    } else {
        pass_.emplace(setup);
    }
    draw_casters(*pass_, stage);
    stats_ += pipeline.run(*pass_);
    return {map, view, area, settings.pcf};
}

}  // namespace tessera::detail
