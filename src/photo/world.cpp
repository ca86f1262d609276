#include "photo/world.hpp"

#include <tessera/scene/framing.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/soft_box.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

std::optional<GroundPlane> ground_plane_of(const Scene& scene, const Stage& stage) {
    if (!scene.ground || stage.bounds().empty()) return std::nullopt;
    glm::vec3 normal(0);
    normal[int(resolve_up(scene))] = 1;
    return GroundPlane{normal, ground_height(scene, stage), resolve_ground(scene, stage).value().opacity,
                       scene.ground->reflection, !scene.lights && !scene.lighting_camera};
}

/// Whether nearly every way out from the point ends on something opaque.
bool is_indoors(const glm::vec3& point, const RayScene& triangles) {
    constexpr int directions = 256;
    int open = 0;
    for (int i = 0; i < directions; ++i) {
        const float height = 1 - (2 * float(i) + 1) / directions;
        const glm::vec2 level = portable::golden_direction(i) * std::sqrt(1 - height * height);
        open += triangles.obstacle({point, {level.x, height, level.y}}) != Obstacle::opaque ? 1 : 0;
    }
    return open < directions / 8;
}

std::vector<Light> lights_of(const PhotoSetup& setup, const RayScene& triangles, const Emitters& emitters) {
    const Scene& scene = setup.scene;
    std::vector<Light> lights;
    lights_on_stage(scene, setup.stage, setup.view, lights);
    if (scene.lights || (scene.model_lights && !setup.stage.lights().empty())) return lights;

    for (Light& light : lights) light.shadow = soft_box_shadow;
    // Automatic lights stand outside, so in a room with no light of its own a lamp at the camera takes their
    // place.
    const glm::vec3 eye = setup.view.eye();
    if (!scene.environment && emitters.empty() && !setup.view.is_orthographic() && is_indoors(eye, triangles))
        lights = {
            {.type = LightType::point, .intensity = 0.4f, .position = eye, .falloff = Attenuation{1, 0, 0}}};
    return lights;
}

}  // namespace

World::World(const PhotoSetup& setup)
    : settings(setup.scene.photo),
      gain(portable::exp2(setup.scene.exposure)),
      sky_blur(setup.sky_blur),
      background(setup.scene.background),
      keeps_unlit_apart(setup.tone_mapping_gain.has_value()),
      keeps_glare(setup.keeps_glare),
      projection(setup.view, {0, 0, setup.size.x, setup.size.y}, setup.size),
      bounds(setup.stage.bounds()),
      batches(setup.stage),
      triangles(batches),
      emitters(batches),
      ground(ground_plane_of(setup.scene, setup.stage)),
      lights(lights_of(setup, triangles, emitters)),
      lamps(lights, bounds),
      sky(setup.environment, resolve_ambient(setup.scene, setup.stage), lights,
          ground ? ground->normal : glm::vec3(0)) {
    const Lighting& all = lamps.lighting();
    guide_lighting.ambient = all.ambient + resolve_ambient(setup.scene, setup.stage);
    guide_lighting.ambient_slope = all.ambient_slope;
    guide_lighting.surroundings = sky.surroundings();
    for (std::size_t i = 0; i < lamps.count(); ++i) {
        if (!lamps.are_few() || lamps.is_soft(i)) guide_lighting.lights.push_back(all.lights[i]);
    }
    guide_lighting.grid.build(guide_lighting.lights, bounds);
}

}  // namespace tessera::detail::inline TESSERA_ISA
