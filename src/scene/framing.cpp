#include <algorithm>
#include <cmath>
#include <string>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/simd/cpu.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/view_matrix.hpp"

namespace tessera {
namespace {

/// From the target towards an automatic camera: in front, to the right and above.
constexpr glm::vec3 three_quarter_view(0.52f, 0.40f, 0.755f);
/// The share of the picture's half-width or half-height that the scene's box may fill.
constexpr float frame_fill = 0.95f;

/// The edges of the picture: at a distance of 1 in perspective, else in scene units.
struct PictureEdges {
    float left, right, bottom, top;
};

PictureEdges edges_of(const Lens& lens, int width, int height) {
    if (const auto* k = std::get_if<Intrinsics>(&lens)) {
        // OpenCV puts pixel centres at whole numbers, so the picture starts at -0.5.
        return {(-0.5f - k->cx) / k->fx, (float(width) - 0.5f - k->cx) / k->fx,
                (k->cy + 0.5f - float(height)) / k->fy, (k->cy + 0.5f) / k->fy};
    }
    const auto* parallel = std::get_if<Orthographic>(&lens);
    const float top = parallel != nullptr ? parallel->height / 2
                                          : portable::tan_degrees(std::get<Perspective>(lens).fov_y / 2);
    const float right = top * float(width) / float(height);
    return {-right, right, -top, top};
}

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

/// The least distance along the three-quarter view from which the whole box shows.
float framing_distance(const Camera& camera, const PictureEdges& edges, const Bounds& bounds,
                       const glm::vec3& target) {
    const glm::mat3 rotation(look_at(three_quarter_view, glm::vec3(0), camera.up));
    const auto radius = float(radius_of(bounds));
    // An off-centre lens can have the target on its edge; then no distance would do.
    const glm::vec2 room =
        frame_fill *
        glm::max(glm::vec2(std::min(-edges.left, edges.right), std::min(-edges.bottom, edges.top)),
                 glm::vec2(edges.right - edges.left, edges.top - edges.bottom) / 8.0f);
    float distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::vec3 p = rotation * (bounds.corner(corner) - target);
        const float to_fit = std::holds_alternative<Orthographic>(camera.lens)
                                 ? radius
                                 : std::max(std::abs(p.x) / room.x, std::abs(p.y) / room.y);
        distance = std::max(distance, p.z + std::max(to_fit, radius / 16));
    }
    return distance;
}

/// Reversed float depth is precise at every distance, so the planes can be generous.
void choose_planes(Camera& camera, const Bounds& bounds, const glm::dvec3& origin) {
    const Bounds seen = bounds.transformed(view_matrix(camera, origin));
    const float farthest = std::max({-seen.min.z, float(radius_of(bounds)) / 16, camera.near.value_or(0)});
    if (!camera.far) camera.far = 2 * farthest;
    const float nearest = std::min(-seen.max.z, *camera.far) / 2;
    if (!camera.near)
        camera.near = std::max(nearest, std::holds_alternative<Orthographic>(camera.lens)
                                            ? 0
                                            : std::min(farthest, *camera.far) * 1e-6f);
}

Camera chosen_camera(const Scene& scene, const Stage& stage) {
    Camera camera = scene.camera.value_or(Camera{});
    if (!scene.model_camera || camera.position || camera.target) return camera;
    if (!stage.camera()) throw Error("model_camera is set, but no model of the scene has a camera");
    if (!scene.camera) return *stage.camera();
    camera.position = stage.camera()->position;
    camera.target = stage.camera()->target;
    camera.up = stage.camera()->up;
    return camera;
}

}  // namespace

WorldBounds scene_bounds(const Scene& scene) {
    const Stage stage(scene);
    return stage.to_world(stage.tight_bounds());
}

float subject_size(const Stage& stage) {
    if (stage.bounds().empty()) return 1;
    return float(
        2 * radius_of(stage.bounds_without_floor().empty() ? stage.bounds() : stage.bounds_without_floor()));
}

float default_ssao_radius(const Stage& stage) { return subject_size(stage) / 8; }

Camera resolve_camera(const Scene& scene, int width, int height) {
    return resolve_camera(scene, Stage(scene), width, height);
}

Camera resolve_camera(const Scene& scene, const Stage& stage, int width, int height) {
    require_supported_cpu();
    Camera camera = chosen_camera(scene, stage);
    const PictureEdges edges = edges_of(camera.lens, width, height);
    check_lens(camera.lens, edges);

    const bool is_empty = stage.bounds().empty();
    const Bounds unit{glm::vec3(-1), glm::vec3(1)};
    if (!camera.position || !camera.target) {
        const Bounds bounds = is_empty ? unit : stage.tight_bounds();
        if (!camera.target) camera.target = stage.to_world(bounds.center());
        if (!camera.position)
            camera.position = *camera.target + glm::dvec3(glm::normalize(three_quarter_view) *
                                                          framing_distance(camera, edges, bounds,
                                                                           stage.from_world(*camera.target)));
    }
    require_of_camera(Bounds{*camera.position, *camera.target}.is_finite(),
                      "position and target must be finite");
    require_of_camera(*camera.position != *camera.target, "position and target must differ");
    choose_planes(camera, is_empty ? unit : stage.bounds(), stage.origin());
    const bool parallel = std::holds_alternative<Orthographic>(camera.lens);
    require_of_camera(parallel || *camera.near > 0, "near distance must be positive");
    require_of_camera(*camera.far > *camera.near, "far distance must be beyond its near one");
    if (parallel && std::isinf(*camera.far))
        throw Error("an orthographic camera's far distance must be finite");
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
    if (!scene.camera || !scene.camera->position) return scene.model_camera ? UpAxis::y : scene.up;
    const bool agrees = glm::normalize(scene.camera->up)[int(scene.up)] > 0.9999f;
    return agrees ? scene.up : UpAxis::y;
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
