#include "scene/camera_geometry.hpp"

#include <array>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <tessera/pipeline/view.hpp>
#include <tessera/simd/portable_math.hpp>

#include "scene/far_away.hpp"

namespace tessera {

PictureEdges edges_of(const Lens& lens, int width, int height) {
    if (const auto* k = std::get_if<Intrinsics>(&lens)) {
        // OpenCV puts pixel centres at whole numbers, so the picture starts at -0.5.
        return {(-0.5f - k->cx) / k->fx, (float(width) - 0.5f - k->cx) / k->fx,
                (k->cy + 0.5f - float(height)) / k->fy, (k->cy + 0.5f) / k->fy};
    }
    const auto* parallel = std::get_if<Orthographic>(&lens);
    const float top = parallel != nullptr ? parallel->height / 2
                                          : portable::tan_degrees(std::get<Perspective>(lens).fov_y / 2);
    const float right = top * float(width) / float(height);
    return {-right, right, -top, top};
}

glm::mat4 view_matrix(const Camera& camera, const glm::dvec3& origin) {
    const glm::dvec3 eye = camera.position.value() - origin;
    const glm::dvec3 sight = camera.target.value() - camera.position.value();
    if (!is_too_far_for_floats(largest_coordinate(eye), largest_coordinate(sight)))
        return look_at(eye, camera.target.value() - origin, camera.up);
    // Rounding the two points to floats would turn the camera.
    glm::mat4 matrix = look_at(glm::vec3(0), sight / largest_coordinate(sight), camera.up);
    matrix[3] = {glm::dmat3(matrix) * -eye, 1};
    return matrix;
}

bool is_rotation(const glm::dmat3& matrix) {
    constexpr double tolerance = 0.01;  // Poses are often printed with three or four digits.
    const glm::dmat3 error = glm::transpose(matrix) * matrix - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < tolerance &&
           glm::determinant(matrix) > 0;
}

glm::dmat3 level_axes(const glm::dvec3& up) {
    const glm::dvec3 front = std::abs(up.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0);
    const glm::dvec3 right = glm::normalize(glm::cross(up, front));
    return {right, up, glm::cross(right, up)};
}

float degrees_of(double rise, double run) { return glm::degrees(portable::atan2(float(rise), float(run))); }

ViewAngles angles_of(Side side) {
    constexpr std::array<ViewAngles, 6> angles{{{0, 0}, {180, 0}, {90, 0}, {-90, 0}, {0, 90}, {0, -90}}};
    return angles.at(std::size_t(side));
}

ViewAngles angles_of(const glm::dvec3& direction) {
    return {degrees_of(direction.x, direction.z),
            degrees_of(direction.y, std::sqrt(direction.x * direction.x + direction.z * direction.z))};
}

glm::dmat3 axes_at(const ViewAngles& angles) {
    const double sin_azimuth = portable::sin_degrees(angles.azimuth);
    const double cos_azimuth = portable::cos_degrees(angles.azimuth);
    const double rise = portable::sin_degrees(angles.elevation),
                 run = portable::cos_degrees(angles.elevation);
    const glm::dvec3 right = glm::normalize(glm::dvec3(cos_azimuth, 0, -sin_azimuth));
    const glm::dvec3 back = glm::normalize(glm::dvec3(-right.z * run, rise, right.x * run));
    return {right, glm::cross(back, right), back};
}

}  // namespace tessera
