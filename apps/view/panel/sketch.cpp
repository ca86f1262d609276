#include "view/panel/sketch.hpp"

#include <algorithm>

#include "view/lanes/grid.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {

void draw_within(glm::vec2 corner, glm::vec2 other_corner, float margin,
                 const std::function<void(ImDrawList&)>& draw) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(to_gui(glm::min(corner, other_corner) - margin),
                      to_gui(glm::max(corner, other_corner) + margin), true);
    draw(list);
    list.PopClipRect();
}

ImU32 axis_color(int axis) {
    const Rgba8& color = axis_colors.at(axis);
    return IM_COL32(color.r, color.g, color.b, color.a);
}

std::optional<glm::vec2> pixel_at(const glm::vec4& clip, glm::vec2 size) {
    if (!(clip.w > 0)) return std::nullopt;
    return (glm::vec2(clip.x, -clip.y) / clip.w + 1.0f) * size / 2.0f;
}

Sketch::Sketch(Document& document, float ui_scale)
    : view_(document.view()), origin_(document.stage().origin()), size_(document.size), ui_scale_(ui_scale) {}

glm::vec4 Sketch::in_clip_space(const glm::dvec3& point) const {
    return view_.view_to_clip * (view_.world_to_view * glm::vec4(point - origin_, 1));
}

std::optional<glm::vec2> Sketch::pixel_of(const glm::dvec3& point) const {
    return pixel_at(in_clip_space(point), size_);
}

double Sketch::unit_at(const glm::dvec3& point) const {
    return 2 * in_clip_space(point).w / view_.view_to_clip[1][1] / size_.y * ui_scale_;
}

void Sketch::line(const glm::dvec3& from, const glm::dvec3& to, ImU32 color, float width) const {
    glm::vec4 a = in_clip_space(from), b = in_clip_space(to);
    // An end behind the eye moves along the line to just in front of it.
    if (a.w < b.w) std::swap(a, b);
    if (const float nearest = a.w / 1000; b.w < nearest) b = glm::mix(a, b, (a.w - nearest) / (a.w - b.w));
    const std::optional<glm::vec2> start = pixel_at(a, size_), end = pixel_at(b, size_);
    if (!start || !end) return;
    draw_within(*start, *end, width * ui_scale_ + 2, [&](ImDrawList& list) {
        list.AddLine(to_gui(*start), to_gui(*end), color, width * ui_scale_);
    });
}

void Sketch::dot(const glm::dvec3& point, ImU32 color, float radius) const {
    const std::optional<glm::vec2> at = pixel_of(point);
    if (!at) return;
    draw_within(*at, *at, (radius + 3) * ui_scale_, [&](ImDrawList& list) {
        list.AddCircleFilled(to_gui(*at), (radius + 1.5f) * ui_scale_, IM_COL32(0, 0, 0, 170));
        list.AddCircleFilled(to_gui(*at), radius * ui_scale_, color);
    });
}

void Sketch::label(const glm::dvec3& point, const std::string& text, ImU32 color) const {
    const std::optional<glm::vec2> at = pixel_of(point);
    if (!at) return;
    const glm::vec2 extent = from_gui(ImGui::CalcTextSize(text.c_str())),
                    corner = glm::round(*at - extent / 2.0f);
    const float padding = 3 * ui_scale_;
    draw_within(corner, corner + extent, padding + 1, [&](ImDrawList& list) {
        list.AddRectFilled(to_gui(corner - padding), to_gui(corner + extent + padding),
                           ImGui::GetColorU32(ImGuiCol_WindowBg), padding);
        list.AddText(to_gui(corner), color, text.c_str());
    });
}

}  // namespace tessera::view
