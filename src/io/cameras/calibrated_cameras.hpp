// The camera files of other tools.
#pragma once

#include <tessera/io/camera_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "io/scene/json_value.hpp"

namespace tessera {

/// A lens as COLMAP and NeRF tools give it: the top-left corner of the picture is (0, 0).
struct Calibration {
    glm::ivec2 size{0};
    glm::dvec2 focal_length{0};
    glm::dvec2 center{0};
    Distortion distortion;
};

/// With a `size`, the lens is scaled as if its pictures were resized. Throws Error if a value is not valid,
/// or past the limit on cameras.
void add_calibrated_camera(CameraList& list, const Calibration& lens, const glm::dmat4& camera_to_world,
                           CameraAxes axes, std::optional<glm::ivec2> size);

/// Whether it is a folder, or has the name of one of a COLMAP model's files.
bool is_colmap_model(const std::filesystem::path& path);
CameraList load_colmap_cameras(const std::filesystem::path& path, std::optional<glm::ivec2> size);

/// `folder` is where its pictures' paths start.
CameraList read_nerf_cameras(const scene_format::JsonValue& root, const std::filesystem::path& folder,
                             std::optional<glm::ivec2> size);

}  // namespace tessera
