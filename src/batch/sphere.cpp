// Views on a Fibonacci spiral: equal steps in height, and the golden angle between neighbours.
#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/simd/portable_math.hpp>

#include "batch/motion.hpp"
#include "batch/placed_camera.hpp"
#include "out_of_memory.hpp"
#include "scene/automatic_view.hpp"

namespace tessera {
namespace {

/// The first view is the nearest to the usual three-quarter one, since automatic lights stand for it.
std::vector<ViewAngles> spiral_of(const SphereViews& views) {
    const double top = portable::sin_degrees(views.highest), bottom = portable::sin_degrees(views.lowest);
    const auto count = double(views.count);
    const double usual = portable::sin_degrees(three_quarter_view.elevation);
    const auto first =
        top > bottom ? std::size_t(std::clamp((top - usual) / (top - bottom) * count, 0.0, count - 1)) : 0;
    constexpr double golden_degrees = 137.50776405003785;
    // On a ring, only azimuths can be spread.
    const double turn = top > bottom ? golden_degrees : 360 / count;
    std::vector<ViewAngles> spiral;
    for (std::size_t i = 0; i < views.count; ++i) {
        const auto step = double((first + i) % views.count);
        const double height = glm::mix(top, bottom, (step + 0.5) / count);
        spiral.push_back({float(std::fmod(three_quarter_view.azimuth + (step - double(first)) * turn, 360)),
                          degrees_of(height, std::sqrt(std::max(1 - height * height, 0.0)))});
    }
    return spiral;
}

/// The radius of a sphere about `center` that holds the subject.
double reach_from(const glm::dvec3& center, const Subject& subject) {
    if (subject.samples().empty()) return 0;
    const std::vector<ViewAngles> spiral = spiral_of({.count = 16 * reach_directions});
    double reach = 0;
    for (std::size_t first = 0; first < spiral.size(); first += reach_directions) {
        Directions directions{};
        for (std::size_t i = 0; i < reach_directions; ++i) directions[i] = axes_at(spiral[first + i])[2];
        for (const glm::dvec3& vertex : outermost_vertices(subject, directions))
            reach = std::max(reach, glm::distance(vertex, center));
    }
    // The farthest vertex of all is within 10 degrees of one of those directions, and 1 / cos(10) is 1.016.
    return reach * 1.016;
}

double distance_to_fit(double radius, const Camera& camera, const Scene& scene) {
    if (std::holds_alternative<Orthographic>(camera.lens)) return 4 * radius;
    const PictureEdges edges = framing_edges(camera, scene.width, scene.height);
    const double slope = std::min({-edges.left, edges.right, -edges.bottom, edges.top}) *
                         (1 - 2 * camera.margin.value_or(default_margin));
    if (!(slope > 0)) throw Error("the camera's axis is outside its picture, so it needs a position");
    return radius * std::sqrt(1 + slope * slope) / slope;
}

}  // namespace

std::vector<Camera> cameras_on_sphere(const Scene& scene, const SphereViews& views, const Motion& motion) {
    if (!(-90 <= views.lowest && views.lowest <= views.highest && views.highest <= 90))
        throw Error("a sphere's elevations must rise, and be from -90 to 90");
    if (views.count == 0) return {};
    const Stage stage(scene);
    Camera camera = chosen_camera(scene, stage, scene.width, scene.height);
    double distance = 0;
    if (camera.position) {
        camera = placed_camera(scene, stage, scene.width, scene.height);
        camera.up = glm::mat3(1)[int(resolve_up(scene))];
        distance = glm::distance(camera.position.value(), camera.target.value());
    } else {
        const glm::dvec3 target = motion.target_for(scene, camera);
        double radius = 0;
        motion.sample(scene, camera.up, Motion::frames_to_fit, [&](std::size_t, const Subject& subject) {
            radius = std::max(radius, reach_from(target, subject));
        });
        camera.target = target;
        distance = distance_to_fit(radius > 0 ? radius : 1, camera, scene);
    }
    camera.view.reset();
    camera.azimuth = camera.elevation = camera.margin = std::nullopt;

    const glm::dmat3 level = level_axes(glm::normalize(glm::dvec3(camera.up)));
    std::vector<Camera> cameras;
    for (const ViewAngles& angles : spiral_of(views))
        cameras.emplace_back(camera).position = *camera.target + level * axes_at(angles)[2] * distance;
    return cameras;
}

std::vector<Camera> cameras_on_sphere(const Scene& scene, const SphereViews& views) {
    return reporting_memory([&] { return cameras_on_sphere(scene, views, Motion{}); });
}

}  // namespace tessera
