#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include <glm/vec3.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Perspective {
    /// The full vertical angle, in degrees.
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

    friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
