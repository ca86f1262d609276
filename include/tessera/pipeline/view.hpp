#pragma once

#include <limits>
#include <optional>

#include <glm/mat4x4.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Where a pass looks from. View space has +X right and +Y up, and looks along -Z.
/// In clip space, x and y run from -w to w (y up), and z from w at the near plane to 0 at the far plane:
/// reversed depth, which floats resolve evenly at every distance.
struct View {
    glm::mat4 world_to_view{1};
    glm::mat4 view_to_clip{1};
    /// Where a scene's camera stands, more exactly than the matrix can say. Passes do not read it.
    std::optional<glm::dvec3> camera_position{};

    [[nodiscard]] bool is_orthographic() const { return view_to_clip[2][3] == 0; }
    /// The eye as a homogeneous point: (position, 1), or (unit vector towards the viewer, 0) if orthographic.
    [[nodiscard]] glm::vec4 eye() const;
    /// The distance along the view axis at which a point has this depth: a float, or a Float in a shader.
    template <class Number>
    [[nodiscard]] Number distance_at(Number depth) const {
        return is_orthographic() ? (view_to_clip[3][2] - depth) / view_to_clip[2][2]
                                 : view_to_clip[3][2] / (depth + view_to_clip[2][2]);
    }
    /// The inverse: a pass's depth at this distance along the view axis.
    template <class Number>
    [[nodiscard]] Number depth_at(Number distance) const {
        return is_orthographic() ? view_to_clip[3][2] - distance * view_to_clip[2][2]
                                 : view_to_clip[3][2] / distance - view_to_clip[2][2];
    }
};

/// A world_to_view matrix. If `up` lies along the line of sight, another axis stands in for it.
glm::mat4 look_at(const glm::vec3& eye, const glm::vec3& target, const glm::vec3& up = {0, 1, 0});

/// view_to_clip matrices. `aspect` is width over height; `near` and `far` are distances along the view axis.
glm::mat4 perspective(float fov_y_degrees, float aspect, float near,
                      float far = std::numeric_limits<float>::infinity());
glm::mat4 orthographic(float left, float right, float bottom, float top, float near, float far);
/// An off-centre perspective, whose sides are given at a distance of 1.
glm::mat4 frustum(float left, float right, float bottom, float top, float near, float far);

}  // namespace tessera
#pragma GCC visibility pop
