// Cameras in the terms of other tools: pose matrices and pinhole intrinsics.
#pragma once

#include <cstdint>
#include <optional>

#include <glm/mat4x4.hpp>

#include <tessera/image/image.hpp>
#include <tessera/scene/camera.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// How a camera's own axes lie. In both, +X points to the right of the picture.
enum class CameraAxes : std::uint8_t {
    opencv,  ///< +Y down, +Z forward: also COLMAP and ROS optical frames.
    opengl,  ///< +Y up, -Z forward: also glTF, Blender and NeRF data sets.
};

/// Sets the camera's position, target and up. Throws Error unless the matrix only rotates and translates.
void set_pose(Camera& camera, const glm::dmat4& camera_to_world, CameraAxes axes);

/// Each throws Error unless the camera has a position and a target, as one from resolve_camera does.
[[nodiscard]] glm::dmat4 camera_to_world(const Camera& camera, CameraAxes axes);
[[nodiscard]] glm::dmat4 world_to_camera(const Camera& camera, CameraAxes axes);

/// The lens as a pinhole for a picture of this size; none for an orthographic one.
[[nodiscard]] std::optional<Intrinsics> intrinsics_of(const Lens& lens, int width, int height);

/// Turns an rgba32f image of world-space normals into the camera's space.
void turn_normals_to_camera(Image& normals, const Camera& camera, CameraAxes axes);

}  // namespace tessera
#pragma GCC visibility pop
