// A point at (x, z) in the camera's axes is inside the picture's right edge, of slope s, if x + s z is no
// greater than it is for the eye. So the subject's greatest x + s z for each of the four edges places the
// camera exactly, and only the few vertices that give those values have to be kept.
#include "scene/automatic_view.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "scene/far_away.hpp"
#include "scene/rooms.hpp"

namespace tessera {
namespace {

/// The samples' normals, added up in two ways.
struct NormalSums {
    /// The mean normal, weighted by area and with every triangle alike. Its length runs from 0 for a closed
    /// surface to 1 for a flat sheet.
    glm::dvec3 by_area{0}, by_count{0};
    /// The normal of the largest triangle.
    glm::dvec3 largest{0};
    bool all_culled = true;
};

NormalSums sum_normals(std::span<const SampledPrimitive> samples) {
    NormalSums sums;
    double area = 0, count = 0, largest = 0;
    for (const SampledPrimitive& sample : samples) {
        const double length = glm::length(sample.normal);
        if (!(length > 0)) continue;
        sums.by_area += sample.normal * sample.weight;
        sums.by_count += sample.normal * (sample.weight / length);
        area += length * sample.weight;
        count += sample.weight;
        sums.all_culled &= sample.batch->cull != Cull::none;
        if (length <= largest) continue;
        largest = length;
        sums.largest = sample.normal / length;
    }
    if (count == 0) return {.all_culled = false};
    sums.by_area /= area;
    sums.by_count /= count;
    return sums;
}

double thickness_along(const glm::dvec3& direction, std::span<const SampledPrimitive> samples) {
    double low = WorldBounds::infinity, high = -low;
    for (const SampledPrimitive& sample : samples) {
        for (const glm::dvec3& corner : sample.corners) {
            low = std::min(low, glm::dot(direction, corner));
            high = std::max(high, glm::dot(direction, corner));
        }
    }
    return high - low;
}

/// The normal of the plane that the subject lies in, if it is flat and more than a line.
std::optional<glm::dvec3> plane_of(const Subject& subject, const glm::dvec3& triangle_normal) {
    const glm::dvec3 size = subject.rough_bounds().size();
    const double thin = largest_coordinate(size) / 50;
    for (int axis = 0; axis < 3; ++axis) {
        const double narrower = std::min(size[(axis + 1) % 3], size[(axis + 2) % 3]);
        if (size[axis] < thin && size[axis] < narrower / 10) return glm::dmat3(1)[axis];
    }
    if (triangle_normal == glm::dvec3(0)) return std::nullopt;
    const bool is_flat = thickness_along(triangle_normal, subject.samples()) < thin / 20;
    return is_flat ? std::optional(triangle_normal) : std::nullopt;
}

/// Projecting along the light is linear, so a shadow's outermost point in one direction is cast by the
/// subject's outermost vertex in another.
std::array<glm::dvec3, reach_directions> outermost_of_shadow(const Subject& subject,
                                                             const GroundShadow& shadow,
                                                             const glm::dvec3& light,
                                                             const Directions& directions) {
    const int up = shadow.up_axis;
    Directions sheared = directions;
    for (glm::vec3& direction : sheared)
        direction[up] -= float(glm::dot(glm::dvec3(direction), light) / light[up]);

    std::array<glm::dvec3, reach_directions> points = outermost_vertices(subject, sheared);
    for (std::size_t k = 0; k < points.size(); ++k) {
        points[k] += light * (std::min(shadow.height - points[k][up], 0.0) / light[up]);
        glm::dvec3 outward = directions[k];
        outward[up] = 0;
        if (glm::length(outward) > 0) points[k] += glm::normalize(outward) * shadow.spread;
    }
    return points;
}

}  // namespace

ViewAngles best_angles(const Subject& subject, const glm::dmat3& level) {
    const NormalSums sums = sum_normals(subject.samples());
    const glm::dvec3 usual = axes_at(three_quarter_view)[2];
    // Sampling can miss a few large triangles, so the count has to agree.
    const bool is_one_sided = glm::length(sums.by_area) > 0.6 && glm::dot(sums.by_count, sums.by_area) > 0.25;
    const glm::dvec3 front = is_one_sided ? glm::normalize(sums.by_area) * level : usual;
    // A sheet that shows from both sides is often wound either way, and is best seen from above.
    const bool may_go_below = is_one_sided && sums.all_culled;

    if (const std::optional<glm::dvec3> plane = plane_of(subject, sums.largest)) {
        glm::dvec3 face = *plane * level;
        if (glm::dot(face, front) < 0) face = -face;
        if (face.y < -0.7 && !may_go_below) face = -face;
        // A little off its normal, it still reads as a thing in space.
        if (std::abs(face.y) > 0.99) return {10, face.y > 0 ? 70.0f : -70.0f};
        const ViewAngles normal = angles_of(face);
        return {normal.azimuth + 12, std::min(normal.elevation + 8, 70.0f)};
    }
    if (const std::optional<ViewAngles> inside = view_into_room(subject, level, three_quarter_view))
        return *inside;
    ViewAngles angles = three_quarter_view;
    if (glm::dot(front, usual) > 0.25) return angles;
    if (std::abs(front.y) < 0.8) angles.azimuth += 90 * std::round(angles_of(front).azimuth / 90);
    if (front.y < -0.5 && may_go_below) angles.elevation = -45;
    return angles;
}

AutomaticView::AutomaticView(const Camera& camera, const PictureEdges& edges, const Subject& first,
                             const glm::dvec3& pivot)
    : camera_(camera),
      pivot_(camera.target.value_or(pivot)),
      level_(level_axes(glm::normalize(glm::dvec3(camera.up)))) {
    const bool is_aimed = camera.azimuth || camera.elevation;
    ViewAngles angles = camera.view ? angles_of(*camera.view)
                        : is_aimed  ? three_quarter_view
                                    : best_angles(first, level_);
    angles = {camera.azimuth.value_or(angles.azimuth), camera.elevation.value_or(angles.elevation)};
    axes_ = level_ * axes_at(angles);
    // At a pole the up axis is the line of sight, and cannot say which way the picture is turned. An up axis
    // other than +Y is tilted slightly instead of being replaced, since a camera file can only tell from `up`
    // which axis that was.
    if (std::abs(angles.elevation) > 89)
        camera_.up = camera.up == Camera{}.up ? axes_[1] + 0.0 : level_[1] + axes_[1] / 128.0;

    const bool is_parallel = std::holds_alternative<Orthographic>(camera.lens);
    const double fill = 1 - 2 * double(camera.margin.value_or(default_margin));
    const std::array<glm::dvec2, 2> spans{{{edges.left, edges.right}, {edges.bottom, edges.top}}};
    for (std::size_t i = 0; i < 2; ++i) {
        Axis& axis = picture_axes_[i];
        axis.middle = (spans[i].x + spans[i].y) / 2;
        axis.half_width = is_parallel ? 0 : fill * (spans[i].y - spans[i].x) / 2;
        // An off-centre lens can have a given target on its edge; then no distance would do.
        if (camera.target)
            axis.middle = std::clamp(axis.middle, -0.75 * axis.half_width, 0.75 * axis.half_width);
    }
}

void AutomaticView::include(const Subject& subject, std::span<const GroundShadow> shadows,
                            float orbit_degrees) {
    static_assert(2 * 2 * windows == reach_directions);
    const glm::dmat3 axes = level_ * axes_at({orbit_degrees, 0}) * glm::transpose(level_) * axes_;
    Directions directions{};
    auto direction = directions.begin();
    for (int i = 0; i < 2; ++i) {
        for (int window = 0; window < windows; ++window) {
            const Axis& axis = picture_axes_[i];
            *direction++ = -(axes[i] + axes[2] * axis.low_edge(axis.share_of(window)));
            *direction++ = axes[i] + axes[2] * axis.high_edge(axis.share_of(window));
        }
    }
    const Stage& stage = subject.stage();
    if (subject.samples().empty()) return;
    add_to_outlines(outermost_vertices(subject, directions), axes);
    for (const GroundShadow& shadow : shadows) {
        const glm::dvec3 light =
            glm::normalize(shadow.follows_camera ? axes * shadow.direction : shadow.direction);
        // The ground does not show from below, and a low sun's shadow would dwarf the subject.
        constexpr double least_descent = 0.3;
        if (axes[2][shadow.up_axis] > -0.1 && -light[shadow.up_axis] > least_descent)
            add_to_outlines(outermost_of_shadow(subject, shadow, light, directions), axes);
    }
    subject_size_ = std::max(subject_size_, glm::length(subject.rough_bounds().size()));
    for (int corner = 0; corner < 8; ++corner)
        stage_front_ =
            std::max(stage_front_, glm::dot(stage.to_world(stage.bounds().corner(corner)) - pivot_, axes[2]));
}

void AutomaticView::add_to_outlines(const std::array<glm::dvec3, reach_directions>& points,
                                    const glm::dmat3& axes) {
    for (std::size_t k = 0; k < points.size(); ++k) {
        const int i = int(k) / (2 * windows);
        const glm::dvec3 seen = (points[k] - pivot_) * axes;
        picture_axes_[i].outline.emplace_back(seen[i], seen.z);
    }
}

double AutomaticView::Axis::share_of(int window) const {
    return glm::mix(least_share, most_share, double(window) / (windows - 1));
}

std::pair<double, double> AutomaticView::Axis::reach(double share) const {
    double low = -WorldBounds::infinity, high = low;
    for (const glm::dvec2& point : outline) {
        low = std::max(low, -(point.x + point.y * low_edge(share)));
        high = std::max(high, point.x + point.y * high_edge(share));
    }
    return {low, high};
}

double AutomaticView::Axis::excess(double share, double distance) const {
    const auto [low, high] = reach(share);
    return low + high - 2 * half_width * share * distance;
}

double AutomaticView::Axis::least_distance(bool may_slide) const {
    const auto [low, high] = reach(1);
    return may_slide ? (low + high) / (2 * half_width) : std::max(low / -low_edge(1), high / high_edge(1));
}

/// The narrowest window that holds the outline, by bisection.
double AutomaticView::Axis::touching_share(double distance) const {
    double too_narrow = 0, fits = 1;
    for (int step = 0; step < 24; ++step) {
        const double share = (too_narrow + fits) / 2;
        (excess(share, distance) > 0 ? too_narrow : fits) = share;
    }
    return fits;
}

double AutomaticView::Axis::centering_slide(double distance) const {
    const auto [low, high] = reach(touching_share(distance));
    return (high - low) / 2 - middle * distance;
}

/// The outline is only a part of the subject, so it gives a share that is too small, if anything.
/// Interpolating between the windows that were measured gives one that is too large, since reach is convex.
void AutomaticView::Axis::narrow_shares(double distance) {
    int fits = 1;
    while (fits < windows - 1 && excess(share_of(fits), distance) > 0) ++fits;
    const double narrower = share_of(fits - 1), wider = share_of(fits);
    const double over = excess(narrower, distance), drop = over - excess(wider, distance);
    most_share = glm::mix(narrower, wider, drop > 0 ? std::clamp(over / drop, 0.0, 1.0) : 0);
    least_share = touching_share(distance);
}

bool AutomaticView::refine() {
    constexpr double close_enough = 5e-4;  // A third of a pixel, in a picture 1280 wide.
    if (!may_slide()) return false;
    const double from = distance();
    for (Axis& axis : picture_axes_) axis.narrow_shares(from);
    return std::ranges::any_of(picture_axes_, [](const Axis& axis) {
        return axis.half_width > 0 && axis.most_share - axis.least_share > close_enough;
    });
}

double AutomaticView::distance() const {
    const double size = subject_size_ > 0 ? subject_size_ : 2;
    double distance = 0;
    if (std::holds_alternative<Orthographic>(camera_.lens)) {
        // It looks the same from any distance, but floats lose the subject from the far end of a vast floor.
        distance = std::min(stage_front_, 64 * size) + size / 2;
    } else if (!picture_axes_[0].outline.empty()) {
        for (const Axis& axis : picture_axes_)
            distance = std::max(distance, axis.least_distance(may_slide()));
    }
    // A lone point, or a line seen end on, has no width to keep the camera away.
    const double width = std::max(picture_axes_[0].excess(0, 0), picture_axes_[1].excess(0, 0));
    if (!(width > 1e-4 * size)) distance += 2 * size;
    return std::max(distance, size / 64);
}

Camera AutomaticView::camera() const {
    const double from = distance();
    Camera camera = camera_;
    glm::dvec3 target = pivot_;
    for (int i = 0; i < 2 && may_slide(); ++i) target += axes_[i] * picture_axes_[i].centering_slide(from);
    camera.target = target;
    camera.position = target + axes_[2] * from;
    camera.view.reset();
    camera.azimuth = camera.elevation = camera.margin = std::nullopt;
    return camera;
}

}  // namespace tessera
