// Both of OpenCV's models first put a ray on a plane, and then bend that plane by a polynomial. The radius on
// the plane is the tangent of the ray's angle from the axis, or for a fisheye the angle itself.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include <glm/geometric.hpp>
#include <glm/mat2x2.hpp>
#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/lens_model.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/camera_geometry.hpp"

namespace tessera {
namespace {

constexpr std::array opencv_order = {&Distortion::k1,    &Distortion::k2,   &Distortion::p1, &Distortion::p2,
                                     &Distortion::k3,    &Distortion::k4,   &Distortion::k5, &Distortion::k6,
                                     &Distortion::s1,    &Distortion::s2,   &Distortion::s3, &Distortion::s4,
                                     &Distortion::tau_x, &Distortion::tau_y};
constexpr std::array<std::size_t, 5> opencv_lengths = {4, 5, 8, 12, 14};

/// What the radial terms multiply a radius by, given its square.
double radial_factor(const Distortion& d, double r2) {
    if (d.fisheye) return 1 + r2 * (d.k1 + r2 * (d.k2 + r2 * (d.k3 + r2 * d.k4)));
    return (1 + r2 * (d.k1 + r2 * (d.k2 + r2 * d.k3))) / (1 + r2 * (d.k4 + r2 * (d.k5 + r2 * d.k6)));
}

/// The homography of a sensor that is turned about X and then Y, and so no longer square to the axis.
glm::dmat3 sensor_tilt(const Distortion& d) {
    const double sin_x = portable::sin(float(d.tau_x)), cos_x = portable::cos(float(d.tau_x));
    const double sin_y = portable::sin(float(d.tau_y)), cos_y = portable::cos(float(d.tau_y));
    return {{cos_x, -sin_x * sin_y, sin_y}, {0, cos_y, -cos_y * sin_x}, {0, 0, cos_y * cos_x}};
}

glm::dvec2 under_homography(const glm::dmat3& homography, const glm::dvec2& point) {
    const glm::dvec3 moved = homography * glm::dvec3(point, 1);
    return glm::dvec2(moved) / moved.z;
}

}  // namespace

Distortion opencv_distortion(std::span<const double> coefficients) {
    if (std::ranges::count(opencv_lengths, coefficients.size()) == 0) {
        throw Error("OpenCV's distortion has 4, 5, 8, 12 or 14 coefficients, not " +
                    std::to_string(coefficients.size()));
    }
    Distortion distortion;
    for (std::size_t i = 0; i < coefficients.size(); ++i) distortion.*opencv_order[i] = coefficients[i];
    return distortion;
}

std::vector<double> opencv_coefficients(const Distortion& distortion) {
    if (distortion.fisheye) return {distortion.k1, distortion.k2, distortion.k3, distortion.k4};
    std::vector<double> coefficients;
    std::size_t used = 0;
    for (const auto member : opencv_order) {
        coefficients.push_back(distortion.*member);
        if (coefficients.back() != 0) used = coefficients.size();
    }
    coefficients.resize(*std::ranges::lower_bound(opencv_lengths, used));
    return coefficients;
}

void check_distortion(const Camera& camera) {
    if (!camera.distortion) return;
    const Distortion& d = *camera.distortion;
    if (std::holds_alternative<Orthographic>(camera.lens))
        throw Error("an orthographic camera cannot have distortion");
    if (!std::ranges::all_of(opencv_order, [&](auto member) { return std::isfinite(d.*member); }))
        throw Error("the camera's distortion must be finite");
    if (std::abs(d.tau_x) > 1 || std::abs(d.tau_y) > 1)
        throw Error("the tilt of the camera's sensor must be from -1 to 1 radian");
    if (d.fisheye && (d.k5 != 0 || d.k6 != 0)) throw Error("a fisheye has no k5 or k6");
    if (d.depth_along_rays && !d.fisheye) throw Error("depth_along_rays is only for a fisheye");
}

Lens calibrated_lens(const Camera& camera, int width, int height) {
    const auto* angle = std::get_if<Perspective>(&camera.lens);
    if (angle == nullptr || !camera.distortion || !camera.distortion->fisheye) return camera.lens;
    if (!(angle->fov_y > 0 && angle->fov_y <= 360))
        throw Error("a fisheye's fov_y must be above 0 and at most 360 degrees");
    const double top = double(angle->fov_y) / 360 * std::numbers::pi;
    const auto focal_length = float(height / 2.0 / (top * radial_factor(*camera.distortion, top * top)));
    if (!(focal_length > 0)) throw Error("the fisheye's coefficients do not reach as wide as its fov_y");
    return Intrinsics{focal_length, focal_length, float(width - 1) / 2, float(height - 1) / 2};
}

PictureEdges framing_edges(const Camera& camera, int width, int height) {
    if (!camera.distortion) return edges_of(camera.lens, width, height);
    // Where a wide lens sees more, the subject stays within 45 degrees of the axis.
    PictureEdges edges{-1, 1, -1, 1};
    const LensModel lens(camera, width, height);
    const auto slopes_at = [&](double across, double down) -> std::optional<glm::vec2> {
        const std::optional<glm::dvec3> ray = lens.ray({across * width - 0.5, down * height - 0.5});
        if (!ray || ray->z <= 0) return std::nullopt;
        return glm::vec2(ray->x / ray->z, -ray->y / ray->z);
    };
    constexpr int steps = 8;
    for (int step = 0; step <= steps; ++step) {
        const double along = double(step) / steps;
        if (const auto left = slopes_at(0, along)) edges.left = std::max(edges.left, left->x);
        if (const auto right = slopes_at(1, along)) edges.right = std::min(edges.right, right->x);
        if (const auto bottom = slopes_at(along, 1)) edges.bottom = std::max(edges.bottom, bottom->y);
        if (const auto top = slopes_at(along, 0)) edges.top = std::min(edges.top, top->y);
    }
    return edges.left < edges.right && edges.bottom < edges.top ? edges
                                                                : edges_of(camera.lens, width, height);
}

LensModel::LensModel(const Camera& camera, int width, int height)
    : distortion_(camera.distortion.value_or(Distortion{})) {
    check_distortion(camera);
    const auto intrinsics = intrinsics_of(calibrated_lens(camera, width, height), width, height);
    if (!intrinsics) throw Error("an orthographic camera has no lens to model");
    intrinsics_ = *intrinsics;
    if (!(intrinsics_.fx > 0 && intrinsics_.fy > 0))
        throw Error("the camera's focal lengths must be positive");
    tilt_ = sensor_tilt(distortion_);
    untilt_ = glm::inverse(tilt_);
    tabulate_radii();
}

void LensModel::tabulate_radii() {
    constexpr int steps = 2048;
    // A pinhole's radii are tangents, and end at 4095, whose angle is 0.014 degrees short of a right angle.
    const auto radius_at = [&](double share) {
        return distortion_.fisheye ? share * std::numbers::pi : share / (1 + 1.0 / 4095 - share);
    };
    radii_.emplace_back(0);
    for (int step = 1; step <= steps; ++step) {
        const double radius = radius_at(double(step) / steps);
        const double distorted = radius * radial_factor(distortion_, radius * radius);
        if (!(distorted > radii_.back().y && std::isfinite(distorted))) break;
        radii_.emplace_back(radius, distorted);
    }
}

glm::dvec2 LensModel::distort(const glm::dvec2& ideal) const {
    const Distortion& d = distortion_;
    const double x = ideal.x, y = ideal.y, r2 = x * x + y * y;
    const glm::dvec2 tangential(2 * d.p1 * x * y + d.p2 * (r2 + 2 * x * x),
                                2 * d.p2 * x * y + d.p1 * (r2 + 2 * y * y));
    const glm::dvec2 thin_prism(r2 * (d.s1 + r2 * d.s2), r2 * (d.s3 + r2 * d.s4));
    return ideal * radial_factor(d, r2) + tangential + thin_prism;
}

/// The table undoes the radial terms nearly, and Newton's method does the rest.
std::optional<glm::dvec2> LensModel::undistort(const glm::dvec2& distorted) const {
    const double radius = glm::length(distorted);
    if (radius == 0) return distorted;
    if (radii_.size() < 2) return std::nullopt;
    const auto above =
        std::lower_bound(radii_.begin() + 1, radii_.end() - 1, radius,
                         [](const glm::dvec2& entry, double wanted) { return entry.y < wanted; });
    const double share = std::min((radius - above[-1].y) / (above->y - above[-1].y), 1.0);
    glm::dvec2 ideal = distorted * (glm::mix(above[-1].x, above->x, share) / radius);

    constexpr int most_steps = 16;
    constexpr double nudge = 1e-7, most_pixels_off = 1e-5;
    const double tolerance = most_pixels_off / double(std::max(intrinsics_.fx, intrinsics_.fy));
    for (int step = 0; step < most_steps; ++step) {
        const glm::dvec2 reached = distort(ideal), error = reached - distorted;
        if (std::abs(error.x) + std::abs(error.y) < tolerance)
            return glm::length(ideal) <= radii_.back().x ? std::optional(ideal) : std::nullopt;
        const glm::dmat2 change(distort(ideal + glm::dvec2(nudge, 0)) - reached,
                                distort(ideal + glm::dvec2(0, nudge)) - reached);
        if (!(glm::determinant(change) > 0)) break;
        ideal -= glm::inverse(change) * error * nudge;
    }
    return std::nullopt;
}

std::optional<glm::dvec2> LensModel::project(const glm::dvec3& point) const {
    const glm::dvec2 across(point);
    const double off_axis = glm::length(across);
    if (!(point.z > 0 || (distortion_.fisheye && off_axis > 0))) return std::nullopt;
    glm::dvec2 ideal = across / point.z;
    if (distortion_.fisheye && off_axis > 0) {
        const double distance = glm::length(point);
        ideal = across / off_axis *
                double(portable::atan2(float(off_axis / distance), float(point.z / distance)));
    }
    if (!(glm::length(ideal) <= radii_.back().x)) return std::nullopt;
    return under_homography(tilt_, distort(ideal)) * glm::dvec2(intrinsics_.fx, intrinsics_.fy) +
           glm::dvec2(intrinsics_.cx, intrinsics_.cy);
}

std::optional<glm::dvec3> LensModel::ray(const glm::dvec2& pixel) const {
    const glm::dvec2 on_sensor =
        (pixel - glm::dvec2(intrinsics_.cx, intrinsics_.cy)) / glm::dvec2(intrinsics_.fx, intrinsics_.fy);
    const std::optional<glm::dvec2> ideal = undistort(under_homography(untilt_, on_sensor));
    if (!ideal) return std::nullopt;
    const double angle = glm::length(*ideal);
    if (!distortion_.fisheye || angle == 0) return glm::normalize(glm::dvec3(*ideal, 1));
    return glm::dvec3(*ideal * (double(portable::sin(float(angle))) / angle), portable::cos(float(angle)));
}

}  // namespace tessera
