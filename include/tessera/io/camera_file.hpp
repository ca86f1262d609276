#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include <tessera/scene/camera.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct CameraList {
    std::vector<Camera> cameras;
    /// For each camera, the size of its picture if it has one.
    std::vector<std::optional<glm::ivec2>> sizes;
    /// Those that the cameras were read from.
    std::vector<std::filesystem::path> files;
};

/// Reads any of these, and throws Error naming the file, the place in it and the cause:
///
/// - A JSON list of cameras, or a single one. Each is as in a scene file, or as describe_camera gives it.
/// - NeRF's transforms.json.
/// - A COLMAP model, in text or binary: its folder, or its cameras or images file. The cameras come in the
///   order of their images' names.
///
/// A `size` replaces each camera's own. NeRF's and COLMAP's lenses are scaled to it.
CameraList load_camera_list(const std::filesystem::path& file, std::optional<glm::ivec2> size = {});

/// The cameras of that list.
std::vector<Camera> load_cameras(const std::filesystem::path& file);

/// JSON with the picture's size, the camera as a scene file has it, its intrinsics, and its pose matrix in
/// each convention. The camera needs a position and a target: see resolve_camera.
std::string describe_camera(const Camera& camera, int width, int height);

}  // namespace tessera
#pragma GCC visibility pop
