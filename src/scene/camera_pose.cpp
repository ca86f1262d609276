#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/camera_geometry.hpp"
#include "scene/far_away.hpp"

namespace tessera {
namespace {

/// What the camera's Y and Z axes are multiplied by to point up and backwards.
double axis_sign(CameraAxes axes) { return axes == CameraAxes::opengl ? 1 : -1; }

}  // namespace

void set_pose(Camera& camera, const glm::dmat4& camera_to_world, CameraAxes axes) {
    const glm::dvec3 position(camera_to_world[3]);
    if (!is_rotation(glm::dmat3(camera_to_world)) || !(glm::length(position) < 1e30)) {
        throw Error("a camera's pose may only rotate and translate, not scale or mirror");
    }
    const glm::dvec3 forward = glm::dvec3(camera_to_world[2]) * -axis_sign(axes);
    camera.position = position;
    // A scene near the origin is drawn from floats, where a target much nearer than the origin would lose the
    // direction's low bits. For a camera that is farther away, view_matrix keeps them.
    const glm::dvec3 rounded = glm::vec3(position);
    const bool is_far = largest_coordinate(position) > far_in_units;
    camera.target =
        is_far ? position + forward * 256.0 : rounded + forward * std::max(1.0, glm::length(position));
    camera.up = glm::vec3(camera_to_world[1] * axis_sign(axes));
}

glm::dmat4 camera_to_world(const Camera& camera, CameraAxes axes) {
    if (!camera.position || !camera.target) throw Error("the camera has no position or no target");
    glm::dmat4 pose = glm::transpose(glm::dmat3(view_matrix(camera, *camera.position)));
    pose[1] *= axis_sign(axes);
    pose[2] *= axis_sign(axes);
    pose[3] = {*camera.position, 1};
    return pose;
}

glm::dmat4 world_to_camera(const Camera& camera, CameraAxes axes) {
    const glm::dmat4 pose = camera_to_world(camera, axes);
    const glm::dmat3 rotation = glm::transpose(glm::dmat3(pose));
    glm::dmat4 inverse(rotation);
    inverse[3] = {rotation * -glm::dvec3(pose[3]), 1};
    return inverse;
}

std::optional<Intrinsics> intrinsics_of(const Lens& lens, int width, int height) {
    if (const auto* given = std::get_if<Intrinsics>(&lens)) return *given;
    const auto* perspective = std::get_if<Perspective>(&lens);
    if (perspective == nullptr) return std::nullopt;
    const float focal_length = float(height) / 2 / portable::tan_degrees(perspective->fov_y / 2);
    return Intrinsics{focal_length, focal_length, float(width - 1) / 2, float(height - 1) / 2};
}

void turn_normals_to_camera(Image& normals, const Camera& camera, CameraAxes axes) {
    if (normals.format() != PixelFormat::rgba32f) throw Error("normals must be an rgba32f image");
    const glm::mat3 rotation(glm::dmat3(world_to_camera(camera, axes)));
    for (glm::vec4& normal : normals.pixels<glm::vec4>()) normal = {rotation * glm::vec3(normal), normal.w};
}

}  // namespace tessera
