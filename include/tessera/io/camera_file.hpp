#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

#include <tessera/scene/camera.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Reads a JSON list of cameras, or a single one. Each is as under "camera" in a scene file, or as
/// describe_camera gives it. Throws Error, naming the file, the key and the cause.
std::vector<Camera> load_cameras(const std::filesystem::path& file);
/// The same, with the picture size of each camera that has one.
std::vector<Camera> load_cameras(const std::filesystem::path& file,
                                 std::vector<std::optional<glm::ivec2>>& sizes);

/// JSON with the picture's size, the camera as a scene file has it, its intrinsics, and its pose matrix in
/// each convention. The camera needs a position and a target: see resolve_camera.
std::string describe_camera(const Camera& camera, int width, int height);

}  // namespace tessera
#pragma GCC visibility pop
