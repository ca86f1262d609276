#pragma once

#include <optional>
#include <variant>

#include <glm/vec3.hpp>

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

/// What is left out is chosen from the bounds of the scene: see framing.hpp.
struct Camera {
    /// By default, a three-quarter view from which the whole scene shows.
    std::optional<glm::vec3> position;
    /// By default, the centre of the scene.
    std::optional<glm::vec3> target;
    glm::vec3 up{0, 1, 0};
    Lens lens;
    /// Distances along the view axis. By default nothing in front of the camera is cut off.
    std::optional<float> near;
    std::optional<float> far;

    friend bool operator==(const Camera&, const Camera&) = default;
};

}  // namespace tessera
