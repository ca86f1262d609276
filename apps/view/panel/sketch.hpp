#pragma once

#include <functional>
#include <optional>
#include <string>

#include <imgui.h>

#include "view/document.hpp"

namespace tessera::view {

/// What the left button is doing over the picture, for the handles that lie on it.
struct Mouse {
    glm::vec2 pointer;
    bool pressed = false, held = false, moved = false;
};

inline constexpr ImU32 highlight_color = IM_COL32(255, 160, 40, 255);
[[nodiscard]] ImU32 axis_color(int axis);

/// Draws a shape into the current window, clipped to a box. That makes it a draw command of its own, and
/// GuiPainter's time goes by the area of each command.
void draw_within(glm::vec2 corner, glm::vec2 other_corner, float margin,
                 const std::function<void(ImDrawList&)>& draw);

/// Where a point of clip space lies in a picture. None for one behind the eye.
[[nodiscard]] std::optional<glm::vec2> pixel_at(const glm::vec4& clip, glm::vec2 size);

/// Draws over the picture, in the current window, at points of the world. Nothing in the scene hides it.
class Sketch {
public:
    Sketch(Document& document, float ui_scale);

    [[nodiscard]] std::optional<glm::vec2> pixel_of(const glm::dvec3& point) const;
    /// How long something at that point is, if it spans one unit of the interface.
    [[nodiscard]] double unit_at(const glm::dvec3& point) const;

    /// Widths and radii are in units of the interface.
    void line(const glm::dvec3& from, const glm::dvec3& to, ImU32 color, float width) const;
    void dot(const glm::dvec3& point, ImU32 color, float radius) const;
    void label(const glm::dvec3& point, const std::string& text, ImU32 color) const;

private:
    [[nodiscard]] glm::vec4 in_clip_space(const glm::dvec3& point) const;

    View view_;
    glm::dvec3 origin_;
    glm::vec2 size_;
    float ui_scale_;
};

}  // namespace tessera::view
