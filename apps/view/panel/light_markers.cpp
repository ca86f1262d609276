#include "view/panel/light_markers.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

bool has_place(const Light& light) { return light.type == LightType::point || light.type == LightType::spot; }

/// Between one light's own space and the picture.
class MarkerSpace {
public:
    MarkerSpace(const View& view, glm::ivec2 size, const glm::dvec3& origin, const Light& light)
        : view_(view), size_(size), origin_(origin) {
        if (light.space == LightSpace::world) return;
        view_.world_to_view = glm::mat4(1);
        origin_ = glm::dvec3(0);
    }

    /// None for a point behind the eye.
    [[nodiscard]] std::optional<glm::vec2> pixel_of(const glm::dvec3& point) const {
        return pixel_at(view_.view_to_clip * in_view(point), size_);
    }
    /// The point moved to a pixel, at its own depth.
    [[nodiscard]] glm::dvec3 moved_to(const glm::dvec3& point, glm::vec2 pixel) const {
        return origin_ + glm::dvec3(ray_through(view_, size_, pixel).at(-in_view(point).z));
    }
    /// Where a spot light's second handle is: along its axis, by an eighth of the picture's height.
    [[nodiscard]] glm::dvec3 aim_of(const Light& light) const {
        const float half_height = (view_.view_to_clip * in_view(light.position)).w / view_.view_to_clip[1][1];
        return light.position + glm::dvec3(glm::normalize(light.direction) * half_height / 4.0f);
    }

    [[nodiscard]] glm::vec2 middle() const { return size_ / 2.0f; }
    [[nodiscard]] bool comes_from_behind(const glm::vec3& direction) const { return turned(direction).z > 0; }
    [[nodiscard]] glm::vec2 pixel_on_ball(const glm::vec3& direction) const {
        return middle() + glm::vec2(turned(direction)) * ball_axes();
    }
    /// Stays on the half of the ball that `direction` is on.
    [[nodiscard]] glm::vec3 direction_from(glm::vec2 pixel, const glm::vec3& direction) const {
        glm::vec2 across = (pixel - middle()) / ball_axes();
        across /= std::max(1.0f, glm::length(across) * 1.001f);
        const float along = std::sqrt(1 - glm::dot(across, across));
        return glm::vec3(across, comes_from_behind(direction) ? along : -along) *
               glm::mat3(view_.world_to_view);
    }

private:
    [[nodiscard]] glm::vec4 in_view(const glm::dvec3& point) const {
        return view_.world_to_view * glm::vec4(point - origin_, 1);
    }
    [[nodiscard]] glm::vec3 turned(const glm::vec3& direction) const {
        return glm::mat3(view_.world_to_view) * glm::normalize(direction);
    }
    [[nodiscard]] glm::vec2 ball_axes() const {
        return glm::vec2(-0.45f, 0.45f) * std::min(size_.x, size_.y);
    }

    View view_;
    glm::vec2 size_;
    /// Of the space that the view takes.
    glm::dvec3 origin_;
};

void draw_marker(glm::vec2 at, glm::vec2 toward, float radius, const Light& light, bool hollow,
                 bool selected) {
    const glm::vec3 tint =
        glm::sqrt(light.color / std::max({light.color.r, light.color.g, light.color.b, 1e-6f}));
    const ImU32 fill = ImColor(tint.r, tint.g, tint.b),
                rim = selected ? highlight_color : IM_COL32(0, 0, 0, 170);
    draw_within(at, toward, 2 * radius, [&](ImDrawList& list) {
        if (toward != at) {
            list.AddLine(to_gui(at), to_gui(toward), rim, radius / 2);
            list.AddLine(to_gui(at), to_gui(toward), fill, radius / 5);
        }
        if (selected && light.type == LightType::spot)
            list.AddCircleFilled(to_gui(toward), radius * 0.7f, rim);
        list.AddCircleFilled(to_gui(at), radius * 1.3f, rim);
        list.AddCircleFilled(to_gui(at), radius, fill);
        if (hollow) list.AddCircleFilled(to_gui(at), radius * 0.65f, IM_COL32(40, 42, 48, 255));
    });
}

}  // namespace

bool LightMarkers::run(Document& document, float ui_scale, const Mouse& mouse) {
    const View view = document.view();
    const std::vector<Light> lights = document.editable_lights();
    const float radius = 7 * ui_scale;
    if (mouse.pressed || !mouse.held) grip_ = Grip::none;
    const auto is_pressed = [&](glm::vec2 at) {
        return mouse.pressed && glm::distance(at, mouse.pointer) < 2 * radius;
    };

    for (std::size_t index = 0; index < lights.size(); ++index) {
        const Light& light = lights[index];
        const bool selected = document.selected_light == index, is_sun = light.type == LightType::directional;
        if (!is_sun && !has_place(light)) continue;
        const MarkerSpace space(view, document.size, document.stage().origin(), light);
        const std::optional<glm::vec2> at =
            is_sun ? space.pixel_on_ball(light.direction) : space.pixel_of(light.position);
        if (!at) continue;
        glm::vec2 toward = is_sun ? glm::mix(*at, space.middle(), 0.15f) : *at;
        if (light.type == LightType::spot) toward = space.pixel_of(space.aim_of(light)).value_or(*at);
        draw_marker(*at, toward, radius, light, is_sun && space.comes_from_behind(light.direction), selected);

        if (is_pressed(*at)) {
            grip_ = Grip::light;
            document.selected_light = index;
        } else if (selected && light.type == LightType::spot && is_pressed(toward)) {
            grip_ = Grip::aim;
        }
    }

    if (grip_ != Grip::none && mouse.moved && document.selected_light &&
        *document.selected_light < lights.size()) {
        Light& light = document.own_lights()[*document.selected_light];
        const MarkerSpace space(view, document.size, document.stage().origin(), light);
        if (grip_ == Grip::aim) {
            const glm::vec3 direction = space.moved_to(space.aim_of(light), mouse.pointer) - light.position;
            if (direction != glm::vec3(0)) light.direction = glm::normalize(direction);
        } else if (has_place(light)) {
            light.position = space.moved_to(light.position, mouse.pointer);
        } else {
            light.direction = space.direction_from(mouse.pointer, light.direction);
        }
    }
    return grip_ != Grip::none;
}

}  // namespace tessera::view
