#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/camera_geometry.hpp"

namespace tessera {
namespace {

/// A pose from a file has an `up` that tips with the camera. The world axis that it keeps level is the one
/// to turn about.
glm::dvec3 turntable_axis(const glm::dvec3& up, const glm::dmat3& camera_axes) {
    const bool is_world_axis = int(up.x != 0) + int(up.y != 0) + int(up.z != 0) == 1;
    if (is_world_axis) return glm::normalize(up);
    for (const glm::dvec3& axis : {glm::dvec3(0, 1, 0), glm::dvec3(0, 0, 1)}) {
        constexpr double tolerance = 1e-3;
        const bool is_level = std::abs(glm::dot(camera_axes[0], axis)) < tolerance;
        if (is_level && glm::dot(camera_axes[1], axis) > -tolerance) return axis;
    }
    return camera_axes[1];
}

}  // namespace

CameraController::CameraController(const Camera& start, const WorldBounds& scene, int height)
    : camera_(start) {
    const glm::dmat3 start_axes(camera_to_world(start, CameraAxes::opengl));
    level_ = level_axes(turntable_axis(start.up, start_axes));
    const glm::dvec3 right = start_axes[0] * level_, back = start_axes[2] * level_;
    yaw_ = degrees_of(-right.z, right.x);
    pitch_ = angles_of(back).elevation;
    target_ = start.target.value();
    distance_ = glm::distance(start.position.value(), target_);

    camera_.distortion.reset();
    if (const auto* pinhole = std::get_if<Intrinsics>(&start.lens)) {
        camera_.lens = Perspective{2 * degrees_of(height / 2.0, pinhole->fy)};
    }
    if (const auto* angle = std::get_if<Perspective>(&camera_.lens)) fov_y_ = angle->fov_y;
    if (const auto* parallel = std::get_if<Orthographic>(&start.lens))
        distance_ = parallel->height / 2 / slope();

    const double diagonal = scene.empty() ? 0 : glm::distance(scene.min, scene.max);
    scene_size_ = diagonal > 0 ? diagonal : distance_;
    scene_center_ = scene.empty() ? target_ : scene.center();
}

void CameraController::orbit(glm::vec2 degrees) {
    turn(degrees);
    update_camera();
}

void CameraController::pan(glm::vec2 heights) {
    target_ += axes() * glm::dvec3(-heights.x, heights.y, 0) * (2 * slope() * distance_);
    update_camera();
}

void CameraController::zoom(float factor, const glm::dvec3& towards) {
    // The target moves to the point's depth first, so that the next orbit turns about what is in sight.
    if (const double depth = glm::dot(eye() - towards, axes()[2]); depth > 0 && !is_orthographic()) {
        target_ = eye() - axes()[2] * depth;
        distance_ = depth;
    }
    const double distance = allowed(distance_ * factor);
    target_ = glm::mix(towards, target_, distance / distance_);
    distance_ = distance;
    update_camera();
}

void CameraController::center_on(const glm::dvec3& point) {
    const double depth = glm::dot(eye() - point, axes()[2]);
    target_ = point;
    if (depth > 0 && !is_orthographic()) distance_ = allowed(depth);
    update_camera();
}

void CameraController::frame(const WorldBounds& box, float aspect) {
    if (box.empty()) return;
    constexpr double fill = 0.92;
    target_ = box.center();
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 p = (box.corner(corner) - target_) * axes();
        const double to_fit = std::max(std::abs(p.x) / aspect, std::abs(p.y)) / (fill * slope());
        distance = std::max(distance, is_orthographic() ? to_fit : to_fit + p.z);
    }
    if (distance > 0) distance_ = allowed(distance);
    update_camera();
}

void CameraController::view_from(Side side) {
    yaw_ = angles_of(side).azimuth;
    pitch_ = angles_of(side).elevation;
    update_camera();
}

void CameraController::look(glm::vec2 degrees) {
    const glm::dvec3 head = eye();
    turn(degrees);
    target_ = head - axes()[2] * distance_;
    update_camera();
}

void CameraController::walk(const glm::vec3& pace, float seconds) {
    constexpr double seconds_to_cross = 5;
    const glm::dmat3 directions(axes()[0], level_[1], -axes()[2]);
    // A wide floor makes a scene large, though what is being looked at may be small.
    const double extent = std::min(scene_size_, 4 * distance_);
    target_ += directions * glm::dvec3(pace) * (extent * seconds / seconds_to_cross);
    update_camera();
}

void CameraController::set_orthographic(bool orthographic) {
    camera_.lens = orthographic ? Lens(Orthographic{}) : Lens(Perspective{});
    update_camera();
}

void CameraController::set_fov_y(float degrees) {
    fov_y_ = std::clamp(degrees, 1.0f, 179.0f);
    update_camera();
}

glm::dmat3 CameraController::axes() const { return level_ * axes_at({yaw_, pitch_}); }

double CameraController::slope() const { return portable::tan_degrees(fov_y_ / 2); }

/// Limits a distance from the target: near enough that the scene cannot be lost, and far enough that zooming
/// out soon gets somewhere.
double CameraController::allowed(double distance) const {
    const double nearest = 1e-4 * std::max(scene_size_ / 10, glm::distance(target_, scene_center_));
    return std::max(std::min(distance, 1e3 * scene_size_), nearest);
}

void CameraController::turn(glm::vec2 degrees) {
    yaw_ = std::remainder(yaw_ - degrees.x, 360.0f);
    pitch_ = std::clamp(pitch_ + degrees.y, -90.0f, 90.0f);
}

void CameraController::update_camera() {
    const glm::dmat3 turned = axes();
    const double distance = allowed(distance_);
    // A parallel view looks the same from any distance, so it stands back where it cuts nothing off.
    const double standing =
        is_orthographic() ? distance + glm::distance(target_, scene_center_) + scene_size_ : distance;
    // At a pole the up axis is the line of sight, and cannot say which way the picture is turned.
    const glm::dvec3 up = std::abs(pitch_) < 89 ? level_[1] : level_[1] + turned[1] / 128.0;
    camera_ = {
        target_ + turned[2] * standing, target_, glm::vec3(up),
        is_orthographic() ? Lens(Orthographic{float(2 * slope() * distance)}) : Lens(Perspective{fov_y_})};
}

}  // namespace tessera
