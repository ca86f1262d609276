// The geometry of lenses and camera angles that framing, poses and the camera controller share.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>

#include <tessera/scene/camera.hpp>

namespace tessera {

/// The edges of the picture: at a distance of 1 in perspective, else in scene units.
struct PictureEdges {
    float left, right, bottom, top;
};

PictureEdges edges_of(const Lens& lens, int width, int height);

/// Throws Error unless the camera's distortion, if it has one, is valid.
void check_distortion(const Camera& camera);
/// The camera's lens, except that a fisheye's angle becomes the intrinsics that give it.
Lens calibrated_lens(const Camera& camera, int width, int height);
/// Straight edges within which everything shows, whatever the distortion.
PictureEdges framing_edges(const Camera& camera, int width, int height);

/// The world_to_view matrix of a camera that has a position and a target, for points measured from `origin`.
glm::mat4 view_matrix(const Camera& camera, const glm::dvec3& origin);

/// It allows for the error of a matrix that was printed with only a few digits.
bool is_rotation(const glm::dmat3& matrix);

/// The scene's right, up and front, for a unit vector that points up.
glm::dmat3 level_axes(const glm::dvec3& up);

/// The angle of a slope, from -180 to 180.
float degrees_of(double rise, double run);

/// Where a camera stands on a sphere, in degrees: from the front towards the right, and above the horizon.
struct ViewAngles {
    float azimuth = 0;
    float elevation = 0;
};

ViewAngles angles_of(Side side);
/// For a direction towards the camera, given in level axes.
ViewAngles angles_of(const glm::dvec3& direction);
/// A camera's right, up and back directions, in level axes.
glm::dmat3 axes_at(const ViewAngles& angles);

}  // namespace tessera
