#include <algorithm>
#include <array>

#include "view/panel/sections.hpp"
#include "view/panel/sketch.hpp"
#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

/// `anchor` runs from (0, 0) at the picture's top left to (1, 1).
void begin_card(const char* name, const Session& session, glm::vec2 anchor, bool takes_clicks = false) {
    const float margin = 12 * session.ui_scale;
    ImGui::SetNextWindowPos(to_gui(margin + anchor * (glm::vec2(session.document.size) - 2 * margin)),
                            ImGuiCond_Always, to_gui(anchor));
    ImGui::SetNextWindowSizeConstraints(
        {0, 0}, to_gui(glm::max(glm::vec2(session.document.size) - 2 * margin, 1.0f)));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | (takes_clicks ? 0 : ImGuiWindowFlags_NoInputs));
}

void selection_card(Session& session) {
    const Document& document = session.document;
    const std::optional<Selection>& selection = document.selection();
    if (!selection) return;
    begin_card("selection", session, {0, 0});
    ImGui::TextColored(ImColor(highlight_color), "%s", selection->name(document.scene).c_str());
    if (const std::optional<std::size_t>& material = selection->material) {
        fact("Material", name_of_material(*document.scene.objects[selection->object].model, *material));
    }
    if (const std::optional<ClickedPoint>& clicked = document.clicked()) {
        fact(std::array{"Point", "Line", "Triangle"}.at(std::size_t(clicked->topology) - 1),
             std::to_string(clicked->primitive));
        // Survey coordinates need their digits.
        const glm::dvec3& at = clicked->position;
        fact("Position",
             printed(glm::length(at) < 1000 ? "%.4g, %.4g, %.4g" : "%.3f, %.3f, %.3f", at.x, at.y, at.z));
    }
    ImGui::End();
}

void hint_card(Session& session) {
    const std::shared_ptr<Picture>& picture = session.pictures.picture();
    const bool has_legend = picture && !picture->legend.empty();
    const std::optional<Grid> grid = session.grid();
    const glm::ivec2 saved = session.document.saved_size();
    const bool has_lens = session.document.has_calibrated_lens();
    const bool saves_otherwise = session.shows_panel && (has_lens || saved != session.document.size);
    if (!has_legend && !grid && !saves_otherwise && !session.first_person) return;
    begin_card("hint", session, {1, 0});
    if (saves_otherwise)
        ImGui::TextDisabled("Saves at %d × %d%s", saved.x, saved.y, has_lens ? ", through its own lens" : "");
    if (has_legend) ImGui::TextUnformatted(picture->legend.c_str());
    if (grid) ImGui::Text("Grid spacing: %s", session.document.length_text(grid->spacing).c_str());
    if (session.first_person)
        ImGui::TextUnformatted("First person: W A S D walk, Q E sink and rise, drag to look");
    ImGui::End();
}

void loading_card(Session& session) {
    const Loader::Progress* progress = session.files.loading();
    if (progress == nullptr && !session.files.file().empty()) return;
    begin_card("loading", session, {0.5f, 0.5f});
    if (progress == nullptr) {
        ImGui::TextUnformatted("Drop a model, a scene file or a folder here, or press Ctrl+O");
    } else {
        ImGui::Text("Loading %s", progress->file.filename().c_str());
        ImGui::ProgressBar(progress->done, {20 * ImGui::GetFontSize(), 0});
        ImGui::TextDisabled("Esc cancels");
    }
    ImGui::End();
}

void notices_card(Session& session) {
    if (session.notices.shown().empty()) return;
    begin_card("notices", session, {0.5f, 1}, true);
    ImGui::PushTextWrapPos(0.75f * float(session.document.size.x));
    const std::array<ImColor, 3> colors{ImColor(226, 229, 235), ImColor(warning_color),
                                        ImColor(255, 130, 120)};
    bool stays = false;
    for (const Notice& notice : session.notices.shown()) {
        ImGui::TextColored(colors.at(std::size_t(notice.kind)), "%s", notice.text.c_str());
        stays = stays || notice.expires == never;
    }
    if (stays) ImGui::TextDisabled("Click or press Esc to dismiss");
    if (ImGui::IsWindowHovered() && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        session.notices.dismiss_all();
    ImGui::PopTextWrapPos();
    ImGui::End();
}

/// The world's axes, as the picture on show has them.
void axes_badge(const Session& session) {
    if (!session.pictures.picture()) return;
    const glm::mat3 turned(session.pictures.picture()->world_to_view);
    const float length = 28 * session.ui_scale, dot = 0.55f * ImGui::GetFontSize();
    const glm::vec2 middle(length + 2 * dot, float(session.document.size.y) - length - 2 * dot);
    std::array<int, 3> far_to_near{0, 1, 2};
    std::ranges::stable_sort(far_to_near, {}, [&](int axis) { return turned[axis].z; });

    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const int axis : far_to_near) {
        const ImU32 tint = axis_color(axis);
        const char* name = std::array{"X", "Y", "Z"}.at(axis);
        const glm::vec2 tip = glm::round(middle + glm::vec2(turned[axis].x, -turned[axis].y) * length);
        list.AddLine(to_gui(middle), to_gui(tip), tint, 2 * session.ui_scale);
        list.AddCircleFilled(to_gui(tip), dot, tint);
        list.AddText(to_gui(glm::round(tip - from_gui(ImGui::CalcTextSize(name)) / 2.0f)),
                     IM_COL32(16, 18, 22, 255), name);
    }
}

}  // namespace

void overlays(Session& session) {
    axes_badge(session);
    selection_card(session);
    hint_card(session);
    loading_card(session);
    notices_card(session);
}

}  // namespace tessera::view
