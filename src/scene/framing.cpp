#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/simd/cpu.hpp>

#include "out_of_memory.hpp"
#include "scene/automatic_view.hpp"

namespace tessera {
namespace {

void require_of_camera(bool holds, const char* what) {
    if (!holds) throw Error(std::string("the camera's ") + what);
}

void check_lens(const Lens& lens, const PictureEdges& edges) {
    if (const auto* angle = std::get_if<Perspective>(&lens)) {
        require_of_camera(angle->fov_y > 0 && angle->fov_y < 180, "fov_y must be between 0 and 180 degrees");
    }
    require_of_camera(edges.left < edges.right && edges.bottom < edges.top &&
                          std::isfinite(edges.right - edges.left + edges.top - edges.bottom),
                      "height or focal lengths must be positive numbers");
}

double radius_of(const Bounds& bounds) {
    const double radius = glm::length(glm::dvec3(bounds.max) - glm::dvec3(bounds.min)) / 2;
    return radius > 0 ? radius : 1;
}

/// The distances along the view axis within which the camera may see the box.
std::pair<float, float> depth_range(const Camera& camera, const PictureEdges& edges, const Bounds& box,
                                    const glm::mat4& to_view) {
    const Bounds seen = box.transformed(to_view);
    const std::pair whole(-seen.max.z, -seen.min.z);
    if (!std::holds_alternative<Orthographic>(camera.lens)) return whole;
    // Parallel depth is spread evenly, so a vast floor would leave none for the little that is in view. The
    // view is a prism. It can meet the box only where its central ray meets the box grown by the prism's
    // width, which the slab test below finds.
    const glm::mat4 from_view = glm::inverse(to_view);
    const glm::vec3 eye = from_view[3], ahead = -from_view[2];
    const glm::vec3 grown = glm::abs(from_view[0]) * edges.right + glm::abs(from_view[1]) * edges.top;
    auto [near, far] = whole;
    for (int axis = 0; axis < 3; ++axis) {
        if (ahead[axis] == 0) continue;
        const float to_min = (box.min[axis] - grown[axis] - eye[axis]) / ahead[axis];
        const float to_max = (box.max[axis] + grown[axis] - eye[axis]) / ahead[axis];
        near = std::max(near, std::min(to_min, to_max));
        far = std::min(far, std::max(to_min, to_max));
    }
    return far > 0 && far < whole.second / 16 ? std::pair(std::min(near, far), far) : whole;
}

/// Reversed float depth is precise at every distance, so the planes can be generous.
void choose_planes(Camera& camera, const PictureEdges& edges, const Scene& scene, const Stage& stage) {
    Bounds bounds = stage.bounds().empty() ? Bounds{glm::vec3(-1), glm::vec3(1)} : stage.bounds();
    // Where an overlay will draw is not known, so it gets room all around.
    const float room = scene.overlays.empty() ? 0 : 32 * float(radius_of(bounds));
    bounds = {bounds.min - room, bounds.max + room};
    const auto [front, back] = depth_range(camera, edges, bounds, view_matrix(camera, stage.origin()));
    const bool is_parallel = std::holds_alternative<Orthographic>(camera.lens);
    const float least_far =
        std::min(float(radius_of(bounds)) / 16, is_parallel ? 64 * edges.top : Bounds::infinity);
    const float farthest = std::max({back, least_far, camera.near.value_or(0)});
    if (!camera.far) camera.far = 2 * farthest;
    if (camera.near) return;

    // However far a floor reaches, the near plane stays well short of what the camera looks at.
    const auto sight = float(glm::distance(*camera.position, *camera.target));
    const float least_near =
        std::min(std::min(farthest, *camera.far) * 1e-6f, std::min(sight, subject_size(stage)) * 1e-2f);
    camera.near = std::max(std::min(front, *camera.far) / 2, is_parallel ? 0 : least_near);
}

/// Whether the subject's near end is so close that it looms over the rest, as a post seen from above does.
bool looms(const Subject& subject, const Camera& camera) {
    const glm::dvec3 eye = camera.position.value() - subject.stage().origin();
    const glm::dvec3 ahead = glm::normalize(camera.target.value() - camera.position.value());
    double nearest = WorldBounds::infinity, farthest = 0;
    for (const SampledPrimitive& sample : subject.samples()) {
        for (const glm::dvec3& corner : sample.corners) {
            nearest = std::min(nearest, glm::dot(corner - eye, ahead));
            farthest = std::max(farthest, glm::dot(corner - eye, ahead));
        }
    }
    return farthest > 4 * nearest;
}

/// Where the subject would loom and the lens is ours to choose, the camera steps back and zooms in.
Camera framed_camera(Camera camera, bool has_free_lens, const Scene& scene, const Stage& stage, int width,
                     int height) {
    const std::vector<GroundShadow> shadows = ground_shadows(scene, stage);
    const Subject subject(stage, camera.up);
    const glm::dvec3 middle = subject.samples().empty() ? glm::dvec3(0) : subject.rough_bounds().center();
    const auto fit = [&] {
        AutomaticView view(camera, framing_edges(camera, width, height), subject, stage.origin() + middle);
        view.include(subject, shadows);
        for (int again = 0; again < 2 && view.refine(); ++again) view.include(subject, shadows);
        return view.camera();
    };
    const Camera usual = fit();
    if (!has_free_lens || !looms(subject, usual)) return usual;
    camera.lens = Perspective{8};
    return fit();
}

bool asks_for_side(const Camera& camera) { return camera.view || camera.azimuth || camera.elevation; }

/// The model's camera, with whatever the scene's own sets.
Camera changed_model_camera(const Camera& changes, const Stage& stage) {
    if (!stage.camera()) throw Error("model_camera is set, but no model of the scene has a camera");
    Camera camera = *stage.camera();
    if (changes.overrides_lens || changes.lens != Lens{})
        camera = {camera.position, camera.target, camera.up, changes.lens};
    if (changes.distortion) camera.distortion = changes.distortion;
    if (changes.aspect) camera.aspect = changes.aspect;
    // A plane of the model's gives way to one that is given on the wrong side of it.
    if (changes.near && camera.far <= changes.near) camera.far.reset();
    if (changes.far && camera.near >= changes.far) camera.near.reset();
    if (changes.near) camera.near = changes.near;
    if (changes.far) camera.far = changes.far;
    return camera;
}

/// Widens the lens until the picture holds all that it would at its own aspect ratio.
Lens uncropped_lens(const Lens& lens, float own_aspect, int width, int height) {
    const float widening = own_aspect * float(height) / float(width);
    // An exporter rounds the ratio.
    if (widening < 1.001f || std::holds_alternative<Intrinsics>(lens)) return lens;
    const float top = edges_of(lens, width, height).top * widening;
    if (std::holds_alternative<Orthographic>(lens)) return Orthographic{2 * top};
    return Perspective{std::min(2 * degrees_of(top, 1), 179.0f)};
}

}  // namespace

WorldBounds scene_bounds(const Scene& scene) {
    const Stage stage(scene);
    return stage.to_world(stage.tight_bounds());
}

float subject_size(const Stage& stage) {
    if (stage.bounds().empty()) return 1;
    return float(2 * radius_of(stage.subject_bounds()));
}

float default_ssao_radius(const Stage& stage) { return subject_size(stage) / 8; }

Camera resolve_camera(const Scene& scene, int width, int height) {
    return resolve_camera(scene, Stage(scene), width, height);
}

Camera chosen_camera(const Scene& scene, const Stage& stage, int width, int height) {
    require_supported_cpu();
    if (scene.up > UpAxis::z) throw Error(Scene::up_rule);
    Camera camera = scene.camera.value_or(Camera{});
    if (scene.model_camera && !camera.position && !camera.target && !asks_for_side(camera))
        camera = changed_model_camera(camera, stage);
    check_distortion(camera);
    camera.lens = calibrated_lens(camera, width, height);
    check_lens(camera.lens, edges_of(camera.lens, width, height));
    require_of_camera(std::isnormal(camera.aspect.value_or(1)) && camera.aspect.value_or(1) > 0,
                      "aspect must be a positive number");
    require_of_camera(
        std::isfinite(camera.azimuth.value_or(0)) && std::abs(camera.elevation.value_or(0)) <= 90,
        "azimuth must be finite, and its elevation from -90 to 90");
    require_of_camera(camera.margin.value_or(0) >= 0 && camera.margin.value_or(0) < 0.5f,
                      "margin must be from 0 to below 0.5");
    if (camera.aspect) camera.lens = uncropped_lens(camera.lens, *camera.aspect, width, height);
    camera.aspect.reset();
    camera.overrides_lens = false;
    if (camera.position) return camera;
    require_of_camera(std::isnormal(glm::length(glm::dvec3(camera.up))), "up must be finite and not zero");
    if (camera.up == Camera{}.up) camera.up = glm::mat3(1)[int(scene.up)];
    return camera;
}

Camera resolve_camera(const Scene& scene, const Stage& stage, int width, int height) try {
    Camera camera = chosen_camera(scene, stage, width, height);
    if (!camera.position) {
        const bool has_free_lens = camera.lens == Lens{} && !(scene.camera && scene.camera->overrides_lens);
        camera = framed_camera(camera, has_free_lens, scene, stage, width, height);
    } else if (!camera.target) {
        camera.target = stage.to_world(stage.bounds().empty() ? glm::vec3(0) : stage.tight_bounds().center());
    }
    require_of_camera(Bounds{*camera.position, *camera.target}.is_finite(),
                      "position and target must be finite");
    require_of_camera(*camera.position != *camera.target, "position and target must differ");
    choose_planes(camera, edges_of(camera.lens, width, height), scene, stage);
    const bool parallel = std::holds_alternative<Orthographic>(camera.lens);
    require_of_camera(parallel || *camera.near > 0, "near distance must be positive");
    require_of_camera(*camera.far > *camera.near, "far distance must be beyond its near one");
    if (parallel && std::isinf(*camera.far))
        throw Error("an orthographic camera's far distance must be finite");
    return camera;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

Camera placed_camera(const Scene& scene, const Stage& stage, int width, int height) {
    const Camera given = chosen_camera(scene, stage, width, height);
    Camera camera = resolve_camera(scene, stage, width, height);
    camera.near = given.near;
    camera.far = given.far;
    return camera;
}

View view_of(const Camera& resolved, int width, int height) {
    const PictureEdges edges = edges_of(resolved.lens, width, height);
    const auto project = std::holds_alternative<Orthographic>(resolved.lens) ? orthographic : frustum;
    return {view_matrix(resolved, glm::dvec3(0)),
            project(edges.left, edges.right, edges.bottom, edges.top, resolved.near.value(),
                    resolved.far.value()),
            resolved.position};
}

View view_on_stage(View view, const Stage& stage) {
    if (stage.origin() == glm::dvec3(0) || !view.camera_position) return view;
    view.world_to_view[3] = {glm::dmat3(view.world_to_view) * (stage.origin() - *view.camera_position), 1};
    return view;
}

View view_of(const Scene& scene, const Stage& stage, int width, int height) {
    const Camera camera = resolve_camera(scene, stage, width, height);
    View view = view_of(camera, width, height);
    view.world_to_view = view_matrix(camera, stage.origin());
    return view;
}

UpAxis resolve_up(const Scene& scene) {
    if (scene.up > UpAxis::z) throw Error(Scene::up_rule);
    if (!scene.camera || !scene.camera->position) return scene.model_camera ? UpAxis::y : scene.up;
    const auto agrees = [&](const std::optional<Camera>& camera) {
        return camera && glm::normalize(camera->up)[int(scene.up)] > 0.9999f;
    };
    return agrees(scene.camera) || agrees(scene.lighting_camera) ? scene.up : UpAxis::y;
}

void lights_on_stage(const Scene& scene, const Stage& stage, const View& view, std::vector<Light>& lights) {
    resolve_lights(scene, stage, lights);
    glm::mat4 stage_to_camera = view.world_to_view;
    if (scene.lighting_camera && !scene.lights) {
        require_of_camera(scene.lighting_camera->position && scene.lighting_camera->target,
                          "position and target must be given, for it to be a lighting_camera");
        stage_to_camera = view_matrix(*scene.lighting_camera, stage.origin());
    }
    for (Light& light : lights) {
        if (light.space == LightSpace::world) light.position = stage.from_world(light.position);
        light = light_in_world(light, stage_to_camera);
    }
}

}  // namespace tessera
