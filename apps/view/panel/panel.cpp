#include "view/panel/panel.hpp"

#include <algorithm>
#include <array>

#include "view/panel/fields.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

void view_section(Session& session) {
    CameraController& camera = session.document.camera;
    choice("View", session.mode, view_mode_names);
    const std::shared_ptr<Picture>& picture = session.pictures.picture();
    if (session.mode == ViewMode::shadow_map && picture && picture->shadow_map_count > 1) {
        int number = std::min(session.shadow_map + 1, picture->shadow_map_count);
        if (slider("Map", number, 1, picture->shadow_map_count)) session.shadow_map = number - 1;
    }

    int kind = session.first_person ? 2 : int(camera.is_orthographic());
    if (choice("Camera", kind, std::array{"Orbit", "Orbit, orthographic", "First person"})) {
        session.first_person = kind == 2;
        camera.set_orthographic(kind == 1);
    }
    if (shared_button("Frame", 0, 4)) session.document.frame_selection();
    tooltip("The selection, or everything (F)");
    if (shared_button("Front", 1, 4)) camera.view_from(Side::front);
    if (shared_button("Right", 2, 4)) camera.view_from(Side::right);
    if (shared_button("Top", 3, 4)) camera.view_from(Side::top);
}

void warning_list(const std::vector<std::string>& warnings) {
    if (warnings.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, warning_color);
    const bool is_open = ImGui::CollapsingHeader(
        printed("%zu %s###warnings", warnings.size(), warnings.size() == 1 ? "warning" : "warnings").c_str());
    ImGui::PopStyleColor();
    if (!is_open) return;
    for (const std::string& warning : warnings) note(warning.c_str());
}

void model_facts(Session& session) {
    Document& document = session.document;
    if (std::optional<UpAxis> up = session.files.up_axis();
        up && choice("Up axis", *up, std::array{"X", "Y", "Z", "-X", "-Y", "-Z"}))
        session.files.set_up_axis(*up);
    for (int axis = 0; axis < 3 && !document.extent().empty(); ++axis)
        fact(std::array{"Size in X", "Size in Y", "Size in Z"}.at(axis),
             document.length_text(document.extent().size()[axis]));
    const SceneCounts& counts = document.counts();
    fact("Triangles", with_commas(counts.triangles));
    if (counts.lines > 0) fact("Lines", with_commas(counts.lines));
    if (counts.points > 0) fact("Points", with_commas(counts.points));
    fact("Vertices", with_commas(counts.vertices));
    fact("Materials", with_commas(counts.materials));
    if (counts.points > 0 && edit_field({"point_size", Scene::point_size_rule}, document.scene.point_size))
        document.edited(Edit::surfaces);
}

}  // namespace

void Panel::run(Session& session) {
    viewport_.run(session, session.shows_lights || (session.shows_panel && lights_tab_is_open_));
    overlays(session);
    if (session.shows_panel) {
        const auto left = float(session.document.size.x);
        ImGui::SetNextWindowPos({left, 0});
        ImGui::SetNextWindowSize({ImGui::GetIO().DisplaySize.x - left, ImGui::GetIO().DisplaySize.y});
        ImGui::Begin("panel", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                         ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_MenuBar);
        menu_bar(session);
        view_section(session);
        tools_section(session);
        model_section(session);
        ImGui::Spacing();
        run_tabs(session);
        ImGui::End();
    }
    dialogs_.run(session);
}

void Panel::run_tabs(Session& session) {
    const auto tab = [](const char* name, const std::function<void()>& content) {
        if (!ImGui::BeginTabItem(name)) return false;
        ImGui::BeginChild(name);
        content();
        ImGui::EndChild();
        ImGui::EndTabItem();
        return true;
    };
    if (!ImGui::BeginTabBar("tabs")) return;
    tab("Scene", [&] {
        warning_list(session.files.warnings());
        model_facts(session);
        morph_section(session.document);
        ImGui::Separator();
        tree_.run(session.document);
    });
    tab("Material", [&] { material_.run(session.document, session.shading_models); });
    lights_tab_is_open_ = tab("Lights", [&] { lights_section(session.document); });
    tab("Render", [&] { rendering_section(session); });
    tab("Stats", [&] { timings_.run(session); });
    ImGui::EndTabBar();
}

}  // namespace tessera::view
