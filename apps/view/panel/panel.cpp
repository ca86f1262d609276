#include "view/panel/panel.hpp"

#include <algorithm>

#include <tessera/io/scene_file.hpp>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

void file_buttons(Session& session) {
    if (shared_button("Open", 0, 4)) session.dialog = Dialog::open;
    tooltip("A model or a scene file (Ctrl+O)");
    if (shared_button("Save", 1, 4)) session.dialog = Dialog::save_scene;
    tooltip("A scene file of all that is set here (Ctrl+S)");
    if (shared_button("Picture", 2, 4)) session.dialog = Dialog::save_screenshot;
    tooltip("A screenshot (F12 saves one without asking for a name)");
    if (shared_button("Keys", 3, 4)) session.dialog = Dialog::keys;
    tooltip("F1");
}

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

bool has_clips(const Object& object) { return !object.model->clips.empty(); }

bool has_variants(const Object& object) { return !object.model->variants.empty(); }

/// The selected object if it suits, or else the first that does. There must be one.
Object& object_to_edit(Document& document, bool (*suits)(const Object&)) {
    std::vector<Object>& objects = document.scene.objects;
    const auto& selection = document.selection();
    return selection && suits(objects[selection->object]) ? objects[selection->object]
                                                          : *std::ranges::find_if(objects, suits);
}

void variant_choice(Document& document) {
    if (std::ranges::none_of(document.scene.objects, has_variants)) return;
    Object& object = object_to_edit(document, has_variants);
    const auto label = [](const std::string& name) { return name.empty() ? "Default" : name.c_str(); };
    if (!ImGui::BeginCombo(row("Variant").c_str(), label(object.variant))) return;
    const std::vector<Variant>& variants = object.model->variants;
    for (std::size_t item = 0; item <= variants.size(); ++item) {
        const std::string name = item == 0 ? "" : variants[item - 1].name;
        ImGui::PushID(int(item));
        if (list_item(label(name), name == object.variant)) {
            object.variant = name;
            // A selected material may no longer be drawn.
            if (document.selection() && document.selection()->material) document.select({});
            document.edited(Edit::content);
            ImGui::CloseCurrentPopup();
        }
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void clip_choice(Session& session) {
    Object& object = object_to_edit(session.document, has_clips);
    const std::vector<Clip>& clips = object.model->clips;
    const auto name = [&](std::size_t clip) {
        return clips[clip].name.empty() ? printed("clip %zu", clip) : clips[clip].name;
    };
    if (clips.size() < 2 || !ImGui::BeginCombo(row("Clip").c_str(), name(object.clip.value_or(0)).c_str()))
        return;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        ImGui::PushID(int(clip));
        if (list_item(name(clip), clip == object.clip.value_or(0))) {
            object.clip = clip;
            session.set_time(0);
            ImGui::CloseCurrentPopup();
        }
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void animation_section(Session& session) {
    if (std::ranges::none_of(session.document.scene.objects, has_clips)) return;
    heading("Animation");
    clip_choice(session);
    if (shared_button(session.playing ? "Pause###play" : "Play###play", 0, 4))
        session.playing = !session.playing;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    float time = session.document.scene.time.value_or(0);
    if (ImGui::SliderFloat("##time", &time, 0, session.duration(), "%.2f s", ImGuiSliderFlags_AlwaysClamp)) {
        session.playing = false;
        session.set_time(time);
    }
    slider("Speed", session.playing_speed, 0.05f, 3);
}

void model_facts(Session& session) {
    if (!session.file().empty() && !is_scene_file(session.file())) {
        UpAxis up = session.up_axis();
        if (choice("Up axis", up, std::array{"X", "Y", "Z", "-X", "-Y", "-Z"})) session.set_up_axis(up);
    }
    const SceneCounts& counts = session.document.counts();
    fact("Triangles", with_commas(counts.triangles));
    if (counts.lines > 0) fact("Lines", with_commas(counts.lines));
    if (counts.points > 0) fact("Points", with_commas(counts.points));
    fact("Vertices", with_commas(counts.vertices));
    fact("Materials", with_commas(counts.materials));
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
                         ImGuiWindowFlags_NoBringToFrontOnFocus);
        file_buttons(session);
        ImGui::Separator();
        view_section(session);
        variant_choice(session.document);
        animation_section(session);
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
        model_facts(session);
        ImGui::Separator();
        tree_.run(session.document);
    });
    tab("Material", [&] { material_.run(session.document, session.shading_models()); });
    lights_tab_is_open_ = tab("Lights", [&] { lights_section(session.document); });
    tab("Render", [&] { rendering_section(session); });
    tab("Time", [&] { timings_.run(session); });
    ImGui::EndTabBar();
}

}  // namespace tessera::view
