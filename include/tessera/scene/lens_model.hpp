// From a point in front of a calibrated camera to its pixel, and from a pixel back to its ray.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include <tessera/scene/camera.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// From OpenCV's distCoeffs: k1, k2, p1, p2[, k3[, k4, k5, k6[, s1, s2, s3, s4[, tau_x, tau_y]]]].
/// Throws Error for another length.
[[nodiscard]] Distortion opencv_distortion(std::span<const double> coefficients);
/// The shortest such list. For a fisheye it is k1 to k4, as cv::fisheye takes them.
[[nodiscard]] std::vector<double> opencv_coefficients(const Distortion& distortion);

/// Points and rays are in the camera's OpenCV axes: +X right, +Y down, +Z forward.
/// The centre of the top-left pixel is (0, 0).
///
/// A distortion's polynomial is fitted inside the picture, and farther out it may turn back on itself. The
/// lens sees nothing past that angle, so nothing shows twice. A fisheye sees at most to straight behind.
class LensModel {
public:
    /// Throws Error for an orthographic camera, or if a value is not valid.
    LensModel(const Camera& camera, int width, int height);

    /// As cv::projectPoints or cv::fisheye::projectPoints. Nothing if the lens cannot see the point.
    [[nodiscard]] std::optional<glm::dvec2> project(const glm::dvec3& point) const;
    /// The unit vector that projects to this place in the picture, if there is one.
    [[nodiscard]] std::optional<glm::dvec3> ray(const glm::dvec2& pixel) const;

    [[nodiscard]] const Intrinsics& intrinsics() const { return intrinsics_; }

private:
    [[nodiscard]] glm::dvec2 distort(const glm::dvec2& ideal) const;
    [[nodiscard]] std::optional<glm::dvec2> undistort(const glm::dvec2& distorted) const;
    void tabulate_radii();

    Intrinsics intrinsics_;
    Distortion distortion_;
    glm::dmat3 tilt_{1}, untilt_{1};
    /// A radius before distortion, in x, and after it, in y. Both rise, and the last is the widest that is
    /// seen.
    std::vector<glm::dvec2> radii_;
};

}  // namespace tessera
#pragma GCC visibility pop
