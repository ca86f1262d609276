#include "view/panel/viewport.hpp"

#include <cmath>

#include "view/panel/measuring.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

/// The surface under the pointer, or else the point under it that is as far away as the target.
glm::dvec3 point_under(Document& document, glm::vec2 pixel) {
    if (const std::optional<Pick> pick = document.pick(pixel)) return pick->position;
    return document.stage().to_world(
        ray_through(document.view(), document.size, pixel).at(document.distance_to_target()));
}

void drag_camera(Session& session, glm::vec2 pixels) {
    CameraController& camera = session.document.camera;
    const glm::vec2 heights = pixels / float(session.document.size.y);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::GetIO().KeyShift) return camera.pan(heights);
    constexpr float orbit_degrees_a_height = 220;
    session.first_person ? camera.look(heights * camera.fov_y() * 2.0f)
                         : camera.orbit(heights * orbit_degrees_a_height);
}

/// A saved picture shows as much from top to bottom as the window does. These lines mark its sides.
void draw_saved_picture_sides(const Document& document, float ui_scale) {
    const glm::vec2 shown = document.size, saved = document.saved_size();
    const float margin = std::round((shown.x - shown.y * saved.x / saved.y) / 2);
    if (margin < 1) return;
    for (const float x : {margin, shown.x - margin}) {
        draw_within({x, 0}, {x, shown.y}, ui_scale + 1, [&](ImDrawList& list) {
            list.AddLine({x, 0}, {x, shown.y}, IM_COL32(150, 155, 165, 200), ui_scale);
        });
    }
}

}  // namespace

void Viewport::run(Session& session, bool shows_lights) {
    Document& document = session.document;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(to_gui(document.size));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin("picture", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("surface", to_gui(document.size), ImGuiButtonFlags_MouseButtonMask_);
    const bool hovered = ImGui::IsItemHovered(), held = ImGui::IsItemActive(),
               pressed = ImGui::IsItemActivated();
    const bool released = ImGui::IsItemDeactivated();
    const ImGuiIO& io = ImGui::GetIO();
    const glm::vec2 pointer = from_gui(io.MousePos);
    glm::vec2 moved = from_gui(io.MouseDelta);

    if (pressed) is_drag_ = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (held && !is_drag_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3 * session.ui_scale)) {
        is_drag_ = true;
        moved = pointer - from_gui(io.MouseClickedPos[ImGuiMouseButton_Left]);
    }
    const bool drags = held && !pressed && is_drag_ && moved != glm::vec2(0);
    Mouse mouse{pointer, pressed && !is_drag_, held || released, drags};
    bool on_handle = false;
    if (session.mode != ViewMode::shadow_map) {
        if (session.shows_panel) draw_saved_picture_sides(document, session.ui_scale);
        if (session.shows_dimensions) draw_dimensions(session);
        if (session.measures) draw_ruler(session);
        on_handle = document.moves_selection && handle_.run(document, session.ui_scale, mouse);
        if (on_handle) mouse = {pointer};
        on_handle |= shows_lights && markers_.run(document, session.ui_scale, mouse);
    }
    if (!on_handle) {
        if (drags) drag_camera(session, moved);
        if (released && !is_drag_)
            session.measures ? place_ruler_end(session, pointer) : document.select_at(pointer);
        if (pressed && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            if (const std::optional<Pick> pick = document.pick(pointer))
                document.camera.center_on(pick->position);
            // The picture has moved from under the pointer, so the release must not select.
            is_drag_ = true;
        }
    }
    if (hovered && io.MouseWheel != 0) turn_wheel(session, io.MouseWheel, pointer);
    ImGui::End();
}

void Viewport::turn_wheel(Session& session, float steps, glm::vec2 pixel) {
    Document& document = session.document;
    constexpr float seconds_a_step = 0.15f, factor_a_step = 0.85f;
    if (session.first_person) return document.camera.walk({0, 0, 1}, steps * seconds_a_step);
    const auto sight = [&] {
        return Sight{document.camera.camera(), document.size, pixel, document.surfaces_version()};
    };
    // A zoom keeps the point under the pointer, so one pick serves a whole roll of the wheel.
    if (after_zoom_ != sight()) zoom_point_ = point_under(document, pixel);
    document.camera.zoom(std::pow(factor_a_step, steps), zoom_point_);
    after_zoom_ = sight();
}

}  // namespace tessera::view
