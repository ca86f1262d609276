#include "view/panel/dialogs.hpp"

#include <algorithm>

#include <tessera/error.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/io/write_file.hpp>

#include "common/program.hpp"
#include "view/keys.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

struct ChooserKind {
    const char* title;
    bool saves;
    /// A name to save under gets the first if it lacks it.
    std::vector<std::string> extensions;
    bool takes_models = false;
};

ChooserKind kind_of(Dialog dialog) {
    switch (dialog) {
        case Dialog::save_scene: return {"Save the scene", true, {".json"}};
        case Dialog::save_screenshot: return {"Save a screenshot", true, {".png"}};
        case Dialog::environment:
            return {"Open an environment",
                    false,
                    {".hdr", ".exr", ".dds", ".ktx2", ".png", ".jpg", ".jpeg", ".webp"}};
        case Dialog::add_model: return {"Add a model to the scene", false, {".json"}, true};
        default: return {"Open a model or a scene", false, {".json"}, true};
    }
}

bool is_chooser(Dialog dialog) { return dialog >= Dialog::open && dialog <= Dialog::save_screenshot; }

bool suits(const ChooserKind& kind, const std::filesystem::path& file) {
    return std::ranges::count(kind.extensions, app::lower_case_extension(file)) > 0 ||
           (kind.takes_models && is_model_file(file));
}

void key_list(Session& session) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 3 * session.ui_scale});
    ImGui::BeginGroup();
    int headings = 0;
    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.help == nullptr) continue;
        if (shortcut.keys == nullptr) {
            // Two columns of two.
            if (headings++ == 2) {
                ImGui::EndGroup();
                ImGui::SameLine(0, 2 * ImGui::GetFontSize());
                ImGui::BeginGroup();
            }
            ImGui::Spacing();
            ImGui::TextColored(ImGui::GetStyleColorVec4(ImGuiCol_CheckMark), "%s", shortcut.help);
            continue;
        }
        ImGui::TextUnformatted(shortcut.keys);
        ImGui::SameLine(8 * ImGui::GetFontSize());
        ImGui::TextDisabled("%s", shortcut.help);
    }
    ImGui::EndGroup();
    ImGui::PopStyleVar();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) session.prompt = {};
}

/// Enter takes the answer that loses nothing.
void question_about_changes(Session& session) {
    const float width = std::min(30 * ImGui::GetFontSize(), 0.9f * ImGui::GetIO().DisplaySize.x);
    ImGui::PushTextWrapPos(width);
    ImGui::TextUnformatted(session.prompt.question.c_str());
    ImGui::PopTextWrapPos();
    ImGui::Dummy({width, ImGui::GetFontSize() / 2});
    const bool entered = ImGui::IsKeyPressed(ImGuiKey_Enter, /*repeat=*/false);
    if (session.prompt.dialog == Dialog::discard_changes) {
        if (shared_button("Reload (Ctrl+D)", 0, 2)) session.files.proceed();
        if (shared_button("Keep my changes (Enter)", 1, 2) || entered) session.prompt = {};
        return;
    }
    if (shared_button("Don't save (Ctrl+D)", 0, 3)) session.files.proceed();
    if (shared_button("Cancel (Esc)", 1, 3)) session.prompt = {};
    if (shared_button("Save (Enter)", 2, 3) || entered) session.files.save();
}

}  // namespace

void Dialogs::run(Session& session) {
    if (std::exchange(shown_, session.prompt.dialog) != session.prompt.dialog && shown_ != Dialog::none) {
        if (is_chooser(shown_)) start(session);
        ImGui::OpenPopup("dialog");
    }
    const glm::vec2 window = from_gui(ImGui::GetIO().DisplaySize);
    ImGui::SetNextWindowPos(to_gui(window / 2.0f), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSizeConstraints({0, 0}, to_gui(window));
    if (!ImGui::BeginPopupModal(
            "dialog", nullptr,
            ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove))
        return;
    if (shown_ == Dialog::keys) {
        key_list(session);
    } else if (is_chooser(shown_)) {
        run_chooser(session);
    } else if (shown_ != Dialog::none) {
        question_about_changes(session);
    }
    if (session.prompt.dialog == Dialog::none) {
        shown_ = Dialog::none;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void Dialogs::start(const Session& session) {
    const ChooserKind kind = kind_of(shown_);
    const std::filesystem::path& file = session.files.file();
    const bool renames_scene = shown_ == Dialog::save_scene && session.files.has_scene_file();
    enter((!kind.saves || renames_scene) && file.has_parent_path() ? file.parent_path() : ".");
    if (kind.saves)
        type((renames_scene ? file.filename() : session.unused_name(kind.extensions[0])).string());
    if (renames_scene && session.files.was_changed_elsewhere())
        problem_ = "Another program has changed " + file.filename().string() + " since it was opened.";
}

void Dialogs::enter(const std::filesystem::path& folder) {
    std::error_code error;
    folder_ = std::filesystem::weakly_canonical(folder, error);
    entries_ = {{false, ".."}};
    const ChooserKind kind = kind_of(shown_);
    for (std::filesystem::directory_iterator next(folder_, error), end; next != end; next.increment(error)) {
        std::error_code broken_link;
        const Entry entry{!next->is_directory(broken_link), next->path().filename().string()};
        if (!entry.name.starts_with('.') && (!entry.is_file || suits(kind, entry.name)))
            entries_.push_back(entry);
    }
    std::sort(entries_.begin() + 1, entries_.end());
    type(kind.saves ? name_.data() : "");
    if (error) problem_ = error.message();
}

void Dialogs::type(const std::string& name) {
    name_.at(name.copy(name_.data(), name_.size() - 1)) = 0;
    problem_.clear();
    asks_to_replace_ = false;
    wants_focus_ = true;
}

bool Dialogs::run_entries() {
    std::optional<Entry> clicked;
    bool twice = false;
    ImGuiListClipper clipper;
    clipper.Begin(int(entries_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_[i];
            ImGui::PushID(i);
            const bool is_named = entry.name == name_.data();
            if (list_item(entry.is_file ? entry.name : entry.name + '/', is_named)) clicked = entry;
            twice = twice || (is_named && ImGui::IsItemHovered() &&
                              ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left));
            ImGui::PopID();
        }
    }
    if (clicked) clicked->is_file ? type(clicked->name) : enter(folder_ / clicked->name);
    return twice;
}

void Dialogs::run_chooser(Session& session) {
    const ChooserKind kind = kind_of(shown_);
    const float width = std::min(34 * ImGui::GetFontSize(), 0.9f * ImGui::GetIO().DisplaySize.x);
    ImGui::PushTextWrapPos(width);
    heading(kind.title);
    ImGui::TextDisabled("%s", folder_.c_str());
    ImGui::BeginChild("entries", {width, std::min(width / 2, ImGui::GetIO().DisplaySize.y / 2)}, true);
    bool accepted = run_entries();
    ImGui::EndChild();

    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(width);
    accepted |=
        ImGui::InputTextWithHint("##name", "A name or a path", name_.data(), name_.size(),
                                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemEdited()) {
        asks_to_replace_ = false;
        problem_.clear();
    }
    if (!problem_.empty()) ImGui::TextColored(ImColor(warning_color), "%s", problem_.c_str());
    ImGui::PopTextWrapPos();

    if (shared_button("Cancel", 0, 2) || ImGui::IsKeyPressed(ImGuiKey_Escape)) session.prompt = {};
    // Neither a second Enter nor a double click on Save may replace a file.
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) asks_to_replace_ = false;
    const bool clicked = shared_button(asks_to_replace_ ? "Replace" : kind.saves ? "Save" : "Open", 1, 2);
    if (!accepted && !clicked) return;
    try {
        accept(session, clicked && asks_to_replace_);
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
    }
    wants_focus_ = true;
}

void Dialogs::accept(Session& session, bool may_replace) {
    const ChooserKind kind = kind_of(shown_);
    std::filesystem::path file = folder_ / name_.data();
    if (is_directory(file)) {
        type("");
        return enter(file);
    }
    if (kind.saves) {
        if (!suits(kind, file)) file += kind.extensions[0];
        asks_to_replace_ = exists(file);
        if (asks_to_replace_ && !may_replace) throw Error(file.filename().string() + " exists. Replace it?");
        check_writable(file);
    }
    // Saving goes on with what the prompt was waiting for, and opening may ask a question of its own.
    if (shown_ == Dialog::save_scene) return session.files.save_as(file);
    session.prompt = {};
    if (shown_ == Dialog::open) session.files.open({file});
    if (shown_ == Dialog::add_model) session.files.add(file);
    if (shown_ == Dialog::environment) session.files.open_environment(file);
    if (shown_ == Dialog::save_screenshot) session.save_screenshot(file);
}

}  // namespace tessera::view
