#include "render/frame_surroundings.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/sky.hpp>
#include <tessera/shaders/studio.hpp>

#include "render/material_draws.hpp"

namespace tessera::detail {
namespace {

void check_probes(const std::vector<Probe>& probes) {
    if (probes.size() > Probe::max_count)
        throw Error("the scene is past the limit of " + std::to_string(Probe::max_count) + " probes");
    for (const Probe& probe : probes) {
        if (probe.size < 1 || probe.size > Probe::max_size)
            throw Error("a probe's size must be from 1 to " + std::to_string(Probe::max_size));
        if (!(probe.radius > 0) || !is_finite_point(probe.position))
            throw Error("a probe needs a finite position and a positive radius");
    }
}

/// The scene without what the probe hides, lit just as the camera sees it.
Scene scene_for_probe(const Probe& probe, Scene scene, const Stage& stage, const View& camera) {
    std::vector<Light> lights;
    resolve_lights(scene, stage, lights);
    lights.resize(lights.size() - stage.lights().size());  // The models will bring theirs again.
    for (Light& light : lights) {
        light = light_in_world(light, camera.world_to_view);
        // Shadows are drawn again for each face, which could not show more detail than this.
        if (light.shadow) light.shadow->size = std::min(light.shadow->size, std::max(4 * probe.size, 256));
    }
    scene.ambient = resolve_ambient(scene, stage);
    scene.lights = std::move(lights);

    for (const std::string& name : probe.hide) {
        if (std::ranges::find(scene.objects, name, &Object::name) == scene.objects.end())
            throw Error("a probe hides \"" + name + "\", but no object has that name");
        for (Object& object : scene.objects) object.visible &= object.name != name;
    }
    return scene;
}

/// A mirrored view, since the faces of a cube map are laid out as if seen from outside.
View face_view(const CubeFace& face, const glm::vec3& position, const Bounds& bounds) {
    const glm::mat3 rotation = glm::transpose(glm::mat3(face.right, -face.down, -face.forward));
    glm::mat4 world_to_view(rotation);
    world_to_view[3] = {-(rotation * position), 1};
    Bounds seen = bounds;
    seen.add(position);
    const auto diagonal = float(glm::length(glm::dvec3(seen.size())));
    const float far = diagonal > 0 ? 2 * diagonal : 1;
    return {world_to_view, frustum(-1, 1, -1, 1, far * 1e-5f, far)};
}

}  // namespace

PassStats FrameSurroundings::prepare(const Scene& scene, const Stage& stage, const View& view,
                                     Pipeline& pipeline) {
    stats_ = {};
    surroundings_ = {};
    sky_blur_.reset();
    if (const std::optional<Environment> environment = resolve_environment(scene, stage))
        place_environment(*environment);

    // Probes see the environment but not each other, so that their order does not matter.
    check_probes(scene.probes);
    probe_maps_.clear();
    for (const Probe& probe : scene.probes) {
        probe_maps_.push_back(probe.baked && !probe.dynamic
                                  ? probe.baked
                                  : std::make_shared<const CubeMap>(draw_probe(
                                        probe, scene_for_probe(probe, scene, stage, view), pipeline)));
    }
    for (std::size_t i = 0; i < scene.probes.size(); ++i) {
        const Probe& probe = scene.probes[i];
        surroundings_.probes.push_back({.map = probe_maps_[i].get(),
                                        .center = probe.position,
                                        .box = probe.box,
                                        .radius = probe.radius});
    }
    return stats_;
}

void FrameSurroundings::place_environment(const Environment& environment) {
    if (!(environment.intensity >= 0 && std::isfinite(environment.intensity + environment.rotate)))
        throw Error(
            "the environment's intensity and rotation must be finite, and its intensity not negative");
    if (!environment.map && !studio_) studio_ = make_studio();
    PlacedCubeMap& placed = surroundings_.distant;
    placed = {.map = environment.map ? environment.map.get() : &*studio_,
              .intensity = environment.intensity,
              .center = environment.box ? environment.box->center() : glm::vec3(0),
              .box = environment.box};
    if (environment.rotate != 0) placed.rotation = make_transform(glm::vec3(0), {0, -environment.rotate, 0});
    if (environment.sky.value_or(false)) sky_blur_ = environment.sky_blur;
}

void FrameSurroundings::draw_sky(Pass& pass) const {
    if (sky_blur_) tessera::draw_sky(pass, surroundings_.distant, *sky_blur_);
}

CubeMap FrameSurroundings::draw_probe(const Probe& probe, const Scene& scene, Pipeline& pipeline) {
    const Stage stage(scene);
    Lighting lighting;
    std::array<std::optional<Texture>, 6> images;
    std::array<const Texture*, 6> faces{};
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const View view = face_view(cube_faces[face], probe.position, stage.bounds());
        stats_ += probe_lights_.prepare(scene, stage, view, pipeline, lighting);
        lighting.surroundings = surroundings();

        Texture& image = images[face].emplace(probe.size, probe.size, PixelFormat::rgba32f);
        Pass pass(
            {.targets = {Target{image.view(), scene.background}}, .samples = scene.samples, .view = view});
        draw_opaque(pass, stage, lighting);
        // The environment lights the scene whether or not the camera shows it.
        if (surroundings_.distant.map != nullptr) tessera::draw_sky(pass, surroundings_.distant);
        draw_blended(pass, stage, lighting);
        stats_ += pipeline.run(pass);
        faces[face] = &image;
    }
    return CubeMap::from_faces(faces);
}

}  // namespace tessera::detail
