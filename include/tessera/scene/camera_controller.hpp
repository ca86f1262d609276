#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include <tessera/geometry/bounds.hpp>
#include <tessera/scene/camera.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Moves a camera as a viewer's mouse and keys do. It never rolls, and never tips over a pole.
/// Every speed follows from the distance to the target or the size of the scene, so any scale feels the same.
class CameraController {
public:
    /// `start` needs a position and a target, as one from resolve_camera has; otherwise this throws Error.
    /// Intrinsics become the centred perspective that shows as much in a picture `height` pixels high.
    CameraController(const Camera& start, const WorldBounds& scene, int height);

    /// It equals `start` until the first move. Moves drop its near and far planes, which then follow the
    /// scene.
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] bool is_orthographic() const { return std::holds_alternative<Orthographic>(camera_.lens); }
    [[nodiscard]] float fov_y() const { return fov_y_; }

    /// Turns about the target, as a drag of so many degrees to the right and down would turn the scene.
    void orbit(glm::vec2 degrees);
    /// Slides so that the target moves right and down by these shares of the picture's height.
    void pan(glm::vec2 heights);
    /// Scales the distance to a point, which keeps its place in the picture. Below 1 is closer.
    void zoom(float factor, const glm::dvec3& towards);
    /// Slides until the point is in the middle of the picture, and orbits about it from then on.
    void center_on(const glm::dvec3& point);
    /// Shows the whole box from the present direction. `aspect` is width over height.
    void frame(const WorldBounds& box, float aspect);
    void view_from(Side side);

    /// First person: turns the head right and down.
    void look(glm::vec2 degrees);
    /// First person: moves right, up and ahead for a time. At a pace of 1, five seconds cross the scene, or
    /// four times the distance to the target if that is less.
    void walk(const glm::vec3& pace, float seconds);

    /// Things at the target's distance keep their size.
    void set_orthographic(bool orthographic);
    void set_fov_y(float degrees);

private:
    /// The camera's right, up and back directions.
    [[nodiscard]] glm::dmat3 axes() const;
    /// Half the picture's height, at a distance of 1.
    [[nodiscard]] double slope() const;
    [[nodiscard]] glm::dvec3 eye() const { return target_ + axes()[2] * distance_; }
    [[nodiscard]] double allowed(double distance) const;
    void turn(glm::vec2 degrees);
    void update_camera();

    Camera camera_;
    /// Right, up and front for a camera that has not turned.
    glm::dmat3 level_{1};
    glm::dvec3 target_{0};
    /// Under an orthographic lens, the distance from which a perspective one would show as much.
    double distance_ = 1;
    /// Degrees about the up axis, and above the horizon.
    float yaw_ = 0, pitch_ = 0;
    float fov_y_ = Perspective{}.fov_y;
    glm::dvec3 scene_center_{0};
    double scene_size_ = 1;
};

}  // namespace tessera
#pragma GCC visibility pop
