#include "render/frame_surroundings.hpp"

#include <cmath>
#include <string>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/studio.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void check_probes(const std::vector<Probe>& probes) {
    if (probes.size() > Probe::max_count)
        throw Error(ErrorKind::limit,
                    "the scene is past the limit of " + std::to_string(Probe::max_count) + " probes");
    for (const Probe& probe : probes) check_fields(probe, "a probe");
}

std::optional<Bounds> box_on_stage(const std::optional<WorldBounds>& box, const Stage& stage) {
    return box ? std::optional(stage.from_world(*box)) : std::nullopt;
}

}  // namespace

PassStats FrameSurroundings::prepare(const Scene& scene, const Stage& stage, const View& view,
                                     Pipeline& pipeline) {
    surroundings_.distant = {};
    surroundings_.probes.clear();
    sky_blur_.reset();
    if (const std::optional<Environment> environment = resolve_environment(scene, stage))
        place_environment(*environment, resolve_up(scene), stage);

    // Probes see the environment but not each other, so that their order does not matter.
    check_probes(scene.probes);
    probe_maps_.clear();
    PassStats stats;
    std::unique_ptr<ProbeCamera> camera;
    for (const Probe& probe : scene.probes) {
        if (probe.baked && !probe.dynamic) {
            probe_maps_.push_back(probe.baked);
            continue;
        }
        if (!camera) camera = probe_camera_ ? std::move(probe_camera_) : std::make_unique<ProbeCamera>();
        camera->aim(probe, scene, stage, view);
        probe_maps_.push_back(
            std::make_shared<const CubeMap>(camera->draw(probe, surroundings(), pipeline, stats)));
    }
    // It holds a copy of the scene, so it is kept only while probes are being drawn.
    probe_camera_ = std::move(camera);
    for (std::size_t i = 0; i < scene.probes.size(); ++i) {
        const Probe& probe = scene.probes[i];
        surroundings_.probes.push_back({.map = probe_maps_[i].get(),
                                        .center = stage.from_world(probe.position),
                                        .box = box_on_stage(probe.box, stage),
                                        .radius = probe.radius});
    }
    return stats;
}

void FrameSurroundings::place_environment(const Environment& environment, UpAxis up, const Stage& stage) {
    check_fields(environment, "the environment");
    if (!environment.map && !studio_) studio_ = make_studio();
    PlacedCubeMap& placed = surroundings_.distant;
    const std::optional<Bounds> box = box_on_stage(environment.box, stage);
    placed = {.map = environment.map ? environment.map.get() : &*studio_,
              .intensity = environment.intensity,
              .center = box ? box->center() : glm::vec3(0),
              .box = box};
    if (environment.rotate != 0) placed.rotation = make_transform(glm::vec3(0), {0, -environment.rotate, 0});
    if (up != UpAxis::y) {
        const glm::vec3 angles = up == UpAxis::z ? glm::vec3(-90, 0, 0) : glm::vec3(0, 0, 90);
        placed.rotation =
            placed.rotation.value_or(glm::mat3(1)) * glm::mat3(make_transform(glm::vec3(0), angles));
    }
    if (environment.sky.value_or(false)) sky_blur_ = environment.sky_blur;
}

}  // namespace tessera::detail::inline TESSERA_ISA
