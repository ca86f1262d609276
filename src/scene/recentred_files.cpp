#include "scene/recentred_files.hpp"

#include <algorithm>
#include <vector>

#include <glm/geometric.hpp>

#include <tessera/geometry/transform.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera {
namespace {

bool is_recentred(const Object& object) { return object.model && object.model->origin != glm::dvec3(0); }

glm::dmat4 first_transform(const Object& object) {
    const bool has_instance = object.instances && !object.instances->empty();
    return has_instance ? object.instances->front().transform * object.transform : object.transform;
}

/// Where the middle of the first recentred model is under each reading.
struct Readings {
    glm::dvec3 recentred, as_in_its_file;

    explicit Readings(const Object& first)
        : recentred(first_transform(first)[3]),
          as_in_its_file(first_transform(first) * glm::dvec4(first.model->origin, 1)) {}

    [[nodiscard]] bool suits_recentred(std::span<const glm::dvec3> points) const {
        return !points.empty() && std::ranges::all_of(points, [&](const glm::dvec3& point) {
            return glm::distance(point, recentred) < glm::distance(point, as_in_its_file);
        });
    }
};

void add_points_of(const Camera& camera, std::vector<glm::dvec3>& points) {
    if (camera.position) points.push_back(*camera.position);
    if (camera.target) points.push_back(*camera.target);
}

/// The places that a scene gives in the world. A camera is the best evidence, so if there is one, only its
/// points are returned.
std::vector<glm::dvec3> given_points(const Scene& scene) {
    std::vector<glm::dvec3> points;
    if (scene.camera) add_points_of(*scene.camera, points);
    if (!points.empty()) return points;
    for (const Light& light : scene.lights.value_or(std::vector<Light>{})) {
        const bool has_place = light.type == LightType::point || light.type == LightType::spot;
        if (has_place && light.space == LightSpace::world) points.push_back(light.position);
    }
    for (const Probe& probe : scene.probes) points.push_back(probe.position);
    if (scene.environment && scene.environment->box) points.push_back(scene.environment->box->center());
    for (const Object& object : scene.objects) {
        if (is_recentred(object)) continue;
        const WorldBounds box = scene_bounds({.objects = {object}});
        if (!box.empty()) points.push_back(box.center());
    }
    return points;
}

/// A ground belongs just under the scene, so its height tells which reading was meant.
bool ground_suits_recentred(const Scene& scene, const Readings& readings) {
    if (!scene.ground || !scene.ground->height) return false;
    const double gap = *scene.ground->height - scene_bounds(scene).min.y;
    return std::abs(gap + readings.as_in_its_file.y - readings.recentred.y) < std::abs(gap) / 4;
}

}  // namespace

void migrate_recentred_scene(Scene& scene) {
    const auto first = std::ranges::find_if(scene.objects, is_recentred);
    if (first == scene.objects.end()) return;
    const Readings readings(*first);
    const std::vector<glm::dvec3> points = given_points(scene);
    if (points.empty() ? !ground_suits_recentred(scene, readings) : !readings.suits_recentred(points)) return;
    const glm::dmat4 recentring = make_transform(-first->model->origin);
    for (Object& object : scene.objects) {
        if (is_recentred(object)) object.transform *= recentring;
    }
}

void migrate_recentred_cameras(const Scene& scene, std::span<Camera> cameras) {
    const auto first = std::ranges::find_if(scene.objects, is_recentred);
    if (first == scene.objects.end()) return;
    const Readings readings(*first);
    std::vector<glm::dvec3> points;
    for (const Camera& camera : cameras) add_points_of(camera, points);
    if (!readings.suits_recentred(points)) return;
    for (Camera& camera : cameras) {
        for (std::optional<glm::dvec3>* point : {&camera.position, &camera.target}) {
            if (*point) **point += readings.as_in_its_file - readings.recentred;
        }
    }
}

}  // namespace tessera
