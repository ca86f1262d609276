#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include <glm/vec3.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Perspective {
    /// The full vertical angle, in degrees. A fisheye's may be up to 360.
    float fov_y = 40;

    friend bool operator==(const Perspective&, const Perspective&) = default;
};

struct Orthographic {
    /// Scene units from the bottom of the picture to the top.
    float height = 2;

    friend bool operator==(const Orthographic&, const Orthographic&) = default;
};

/// A pinhole camera in pixels, as in OpenCV: the centre of the top-left pixel is (0, 0).
struct Intrinsics {
    float fx = 0;
    float fy = 0;
    float cx = 0;
    float cy = 0;

    friend bool operator==(const Intrinsics&, const Intrinsics&) = default;
};

using Lens = std::variant<Perspective, Orthographic, Intrinsics>;

/// OpenCV's models of a real lens, with its names for the coefficients: see lens_model.hpp.
struct Distortion {
    /// Radial. The last three are the denominator of the rational model, except in a fisheye.
    double k1 = 0, k2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;
    /// Tangential.
    double p1 = 0, p2 = 0;
    /// Thin prism.
    double s1 = 0, s2 = 0, s3 = 0, s4 = 0;
    /// The tilt of the sensor, in radians.
    double tau_x = 0, tau_y = 0;
    /// The model of cv::fisheye: k1 to k4 bend a ray's angle from the axis, and not its tangent.
    bool fisheye = false;
    /// For a fisheye: the depth output is the distance from the camera. Along the view axis, it would be
    /// negative for whatever lies more than 90 degrees from that axis.
    bool depth_along_rays = false;

    friend bool operator==(const Distortion&, const Distortion&) = default;
};

/// A side of the scene. With +Y up, the front is seen from +Z and the right from +X;
/// with +Z up, the front is seen from -Y.
enum class Side : std::uint8_t { front, back, right, left, top, bottom };

/// What is left out is chosen to suit what the scene shows: see framing.hpp.
struct Camera {
    /// By default, where the whole scene just shows: see `view` and the members after it.
    std::optional<glm::dvec3> position;
    /// By default, the middle of the scene.
    std::optional<glm::dvec3> target;
    glm::vec3 up{0, 1, 0};
    Lens lens;
    /// Distances along the view axis. By default nothing in front of the camera is cut off.
    std::optional<float> near;
    std::optional<float> far;
    /// The width over height that the lens is meant for. A narrower picture shows more above and below,
    /// so that nothing is lost at the sides.
    std::optional<float> aspect;

    /// Without a position: the side to look from. By default, a three-quarter view.
    std::optional<Side> view;
    /// Degrees from the front towards the right, and above the horizon. Each replaces that angle of `view`.
    std::optional<float> azimuth;
    std::optional<float> elevation;
    /// The share of the picture that is left free on each side of the tighter axis, from 0 to below 0.5.
    std::optional<float> margin;

    /// Under Scene::model_camera, a `lens` left at its default keeps the model's, unless this is set.
    bool overrides_lens = false;

    /// It bends every output alike. An orthographic camera has none.
    std::optional<Distortion> distortion;

    friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
