#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/pipeline/detail/draw.hpp>
#include <tessera/pipeline/view.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera {

glm::vec4 View::eye() const {
    // The eye is the point that projects to x = y = w = 0.
    const glm::dvec4 point =
        glm::inverse(glm::dmat4(world_to_view)) * glm::inverse(glm::dmat4(view_to_clip))[2];
    return is_orthographic() ? glm::dvec4(glm::normalize(glm::dvec3(point)), 0) : point / point.w;
}

glm::mat4 look_at(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up) {
    const glm::dvec3 back = glm::normalize(glm::dvec3(eye) - glm::dvec3(target));
    glm::dvec3 right = glm::cross(glm::normalize(glm::dvec3(up)), back);
    if (!(glm::dot(right, right) > 1e-12)) {
        const glm::dvec3 along_z(0, 0, back.y + back.x < 0 ? 1 : -1);
        right = glm::cross(std::abs(back.z) < 0.9 ? along_z : glm::dvec3(0, 1, 0), back);
    }
    right = glm::normalize(right);
    const glm::dmat3 rotation = glm::transpose(glm::dmat3(right, glm::cross(back, right), back));
    glm::dmat4 result(rotation);
    result[3] = {rotation * -glm::dvec3(eye), 1};
    return result;
}

glm::mat4 frustum(float left, float right, float bottom, float top, float near, float far) {
    // Depth is near / distance, stretched so that it reaches 0 at the far plane.
    const double stretch = 1 / (1 - double(near) / far);
    glm::mat4 m(0);
    m[0][0] = 2 / (right - left);
    m[1][1] = 2 / (top - bottom);
    m[2] = {(right + left) / (right - left), (top + bottom) / (top - bottom), stretch * near / far, -1};
    m[3][2] = float(stretch * near);
    return m;
}

glm::mat4 perspective(float fov_y_degrees, float aspect, float near, float far) {
    const float top = portable::tan_degrees(fov_y_degrees / 2);
    return frustum(-top * aspect, top * aspect, -top, top, near, far);
}

glm::mat4 orthographic(float left, float right, float bottom, float top, float near, float far) {
    glm::mat4 m(0);
    m[0][0] = 2 / (right - left);
    m[1][1] = 2 / (top - bottom);
    m[2][2] = 1 / (far - near);
    m[3] = {(right + left) / (left - right), (top + bottom) / (bottom - top), far / (far - near), 1};
    return m;
}

detail::Projection::Projection(const View& from, const Rect& onto, glm::ivec2 target_size)
    : view(from),
      eye(from.eye()),
      viewport(onto),
      center(target_size / 2),
      origin(glm::inverse(glm::dmat4(from.world_to_view))[3]),
      clip_scale(float(onto.width) / 2, float(-onto.height) / 2),
      clip_offset(glm::vec2(onto.x, onto.y) + glm::abs(clip_scale) - glm::vec2(center)) {
    glm::dmat4 clip_to_screen(1);
    clip_to_screen[0][0] = clip_scale.x;
    clip_to_screen[1][1] = clip_scale.y;
    clip_to_screen[3] = {clip_offset, 0, 1};
    glm::dmat4 relative_to_view(view.world_to_view);
    relative_to_view[3] = {0, 0, 0, 1};
    relative_to_screen = clip_to_screen * glm::dmat4(view.view_to_clip) * relative_to_view;
    mirrors = glm::determinant(relative_to_view) * view.view_to_clip[0][0] * view.view_to_clip[1][1] < 0;
}

}  // namespace tessera
