#include "render/frame_lights.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <tessera/scene/framing.hpp>
#include <tessera/shaders/detail/beam.hpp>
#include <tessera/shaders/detail/shadow_catcher.hpp>
#include <tessera/simd/portable_math.hpp>

#include "render/light_checks.hpp"
#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The box around the shadow of `casters` on a plane across the axis `up`. A shadow that never ends is cut
/// short.
Bounds shadow_on_ground(const Light& light, const Bounds& casters, int up, float height) {
    const auto at_height = [up](glm::vec3 point, float level) {
        point[up] = level;
        return point;
    };
    const float size = glm::length(casters.size()) + std::max(casters.min[up] - height, 0.0f);
    const glm::vec3 longest = at_height(glm::vec3(32 * size), 0);
    const glm::vec3 below = at_height(casters.center(), height);
    Bounds shadow;
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 corner = glm::max(casters.corner(i), at_height(casters.min, height));
        const glm::vec3 ray =
            light.type == LightType::directional ? light.direction : corner - glm::vec3(light.position);
        if (!(ray[up] < 0))
            return light.type == LightType::directional ? Bounds{} : Bounds{below - longest, below + longest};
        // The filter spreads a shadow by its reach, across the ray.
        const float blur = 2 * size * float(guard_texels(*light.shadow)) / float(map_size_of(light)) *
                           glm::length(ray) / -ray[up];
        const glm::vec3 landing = corner + ray * ((height - corner[up]) / ray[up]);
        for (const float side : {-blur, blur})
            shadow.add(glm::clamp(landing + side, below - longest, below + longest));
    }
    return shadow;
}

bool has_beam(const Light& light) { return light.type == LightType::spot && light.beam > 0; }

/// Whether shading is known to read shadows at the same points whatever it finds there, and only once or
/// twice a pixel.
bool has_foreseeable_reads(const Stage& stage) {
    return std::ranges::all_of(stage.batches(), [](const StagedBatch& batch) {
        return !batch.material->shader && batch.model->held().is_built_in && !is_glass(batch) &&
               batch.needs.interpolated != Interpolated::vertex_light;
    });
}

/// A beam must end somewhere, so it fades out beyond the scene or beyond the light's own reach.
float beam_length(const Light& light, const Bounds& scene, const View& view) {
    const glm::vec3 position = light.position;
    float farthest = scene.empty() ? glm::distance(glm::vec3(view.eye()), position) : 0;
    for (int i = 0; i < 8 && !scene.empty(); ++i)
        farthest = std::max(farthest, glm::distance(scene.corner(i), position));
    return std::min(farthest, reach_of(light.falloff)) * 4 / 3;
}

/// The pixels around the pyramid that holds a beam.
Rect beam_area(const Light& light, float length, const Pass& pass) {
    const float edge = portable::tan_degrees(covered_angle(light.cone));
    glm::mat4 to_light = look_at(glm::vec3(0), light.direction);
    const glm::vec3 position = light.position;
    to_light[3] = to_light * glm::vec4(-position, 1);
    Planes planes = side_planes({to_light, frustum(-edge, edge, -edge, edge, 1, 2)});
    planes.append(side_planes(pass.setup().view));
    const Corners corners = corners_within({position - length, position + length}, planes);
    return pixels_around(corners, pass.setup().view, pass.size(), glm::vec2(1));
}

}  // namespace

PassStats FrameLights::prepare(const Scene& scene, const Stage& stage, const View& view, const View& camera,
                               Pipeline& pipeline, Lighting& lighting, std::optional<std::int64_t> pixels) {
    lights_on_stage(scene, stage, camera, lights_);
    check_lights(lights_);
    shadow_maps_.start_frame(stage, pipeline);
    lighting_ = &lighting;
    scene_bounds_ = stage.bounds();
    ground_shadows_ = {};
    beams_.clear();
    lighting.ambient = resolve_ambient(scene, stage);
    lighting.ambient_slope.reset();
    lighting.lights.clear();

    Receivers receivers{stage.bounds(), view};
    const bool any_shadow = !stage.bounds().empty() && std::ranges::any_of(lights_, [](const Light& light) {
        return light.shadow.has_value();
    });
    if (any_shadow) {
        if (scene.ground) place_ground(scene, stage);
        receivers.box.add(ground_shadows_);
        // The ground is not clipped by the near and far planes, which are fitted to the objects.
        receivers.planes = scene.ground ? side_planes(view) : frustum_planes(view);
        receivers.corners = corners_within(receivers.box, receivers.planes);
        receivers.obstacles = scene.ground ? stage.bounds() : stage.bounds_without_floor();
        receivers.subjects = find_shadow_subjects(stage);
        receivers.lit_at_vertices = std::ranges::any_of(stage.batches(), [](const StagedBatch& batch) {
            return batch.needs.interpolated == Interpolated::vertex_light;
        });
    }
    // Without `pixels`, no shadow map is postponed. A rehearsal would run an overlay's shaders twice, which
    // they do not expect, and a beam reads the map at too many points.
    if (!any_shadow || !scene.overlays.empty() || std::ranges::any_of(lights_, has_beam) ||
        !has_foreseeable_reads(stage))
        pixels.reset();
    for (const Light& light : lights_) {
        if (has_beam(light)) beams_.push_back({&light, lighting.lights.size()});
        lighting.add(light);
        if (light.shadow && any_shadow)
            lighting.lights.back().set_shadow(shadow_maps_.draw_shadow(light, receivers, pixels));
    }
    lighting.grid.build(lighting.lights, receivers.box);
    return shadow_maps_.take_stats();
}

void FrameLights::run(const Pass& pass, Pipeline& pipeline, FrameStats& stats) {
    if (!shadow_maps_.has_postponed()) {
        stats.camera += pipeline.run(pass);
        return;
    }
    // The rehearsal's colours are thrown away, so it needs no light but those with shadows.
    Lighting whole = std::exchange(*lighting_, {});
    std::ranges::copy_if(whole.lights, std::back_inserter(lighting_->lights),
                         [](const PreparedLight& light) { return bool(light.shadow); });
    stats.camera += pipeline.rehearse(pass);
    *lighting_ = std::move(whole);

    shadow_maps_.draw_postponed();
    stats.shadows += shadow_maps_.take_stats();
    stats.camera += pipeline.run_rehearsed(pass);
}

void FrameLights::place_ground(const Scene& scene, const Stage& stage) {
    const int up = ground_up_ = int(resolve_up(scene));
    const float height = ground_height(scene, stage);
    for (const Light& light : lights_) {
        if (light.shadow) ground_shadows_.add(shadow_on_ground(light, stage.bounds(), up, height));
    }
    if (!ground_shadows_.is_finite()) ground_shadows_ = {};
    background_ = background_light(scene);
    ground_opacity_ = resolve_ground(scene, stage).value().opacity;
}

// On the far plane, the ground sorts behind see-through objects and is hidden by solid ones.
void FrameLights::draw_ground(Pass& pass) const {
    if (ground_shadows_.empty()) return;
    const View& view = pass.setup().view;
    const Rect area = pixels_around(ground_shadows_, view, pass.size());
    glm::vec3 up(0);
    up[ground_up_] = 1;
    pass.fill(ShadowCatcher{lighting_, PixelRays(view, pass.size()), ground_shadows_.min[ground_up_],
                            ground_opacity_, up, background_},
              {.blend = Blend::alpha, .scissor = area});
}

PassStats FrameLights::draw_beams(Pass& pass) {
    if (beams_.empty()) return {};
    const View& view = pass.setup().view;
    const int scale =
        pass.setup().samples > 1 && 2 * std::max(pass.size().x, pass.size().y) <= max_image_size ? 2 : 1;
    const glm::ivec2 depth_size = pass.size() * scale;
    const Texture& depths = shadow_maps_.draw_depth(view, depth_size, {0, 0, depth_size.x, depth_size.y});
    for (const BeamSource& source : beams_) {
        const Light& light = *source.light;
        const float length = beam_length(light, scene_bounds_, view);
        if (!(length > 0)) continue;
        const Beam beam{&lighting_->lights[source.index],
                        light.beam,
                        portable::cos_degrees(covered_angle(light.cone)),
                        length,
                        PixelRays(view, pass.size()),
                        &depths,
                        scale};
        pass.fill(beam, {.depth_test = DepthTest::always,
                         .blend = Blend::additive,
                         .scissor = beam_area(light, length, pass)});
    }
    return shadow_maps_.take_stats();
}

}  // namespace tessera::detail::inline TESSERA_ISA
