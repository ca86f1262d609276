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
        default: return {"Open a model or a scene", false, {".json"}, true};
    }
}

bool suits(const ChooserKind& kind, const std::filesystem::path& file) {
    return std::ranges::count(kind.extensions, app::lower_case_extension(file)) > 0 ||
           (kind.takes_models && is_model_file(file));
}

void key_list(Session& session) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 3 * session.ui_scale});
    for (const Shortcut& shortcut : shortcuts()) {
        if (shortcut.keys == nullptr) {
            heading(shortcut.help);
            continue;
        }
        ImGui::TextUnformatted(shortcut.keys);
        ImGui::SameLine(11 * ImGui::GetFontSize());
        ImGui::TextDisabled("%s", shortcut.help);
    }
    ImGui::PopStyleVar();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) session.dialog = Dialog::none;
}

}  // namespace

void Dialogs::run(Session& session) {
    if (std::exchange(shown_, session.dialog) != session.dialog && shown_ != Dialog::none) {
        if (shown_ != Dialog::keys) start(session);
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
    } else if (shown_ != Dialog::none) {
        run_chooser(session);
    }
    if (session.dialog == Dialog::none) {
        shown_ = Dialog::none;
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void Dialogs::start(const Session& session) {
    const ChooserKind kind = kind_of(shown_);
    const bool beside_file = !kind.saves && session.file().has_parent_path();
    enter(beside_file ? session.file().parent_path() : ".");
    if (kind.saves) type(session.unused_name(kind.extensions[0]).string());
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
    if (!problem_.empty()) ImGui::TextColored(ImColor(245, 205, 110), "%s", problem_.c_str());
    ImGui::PopTextWrapPos();

    if (shared_button("Cancel", 0, 2) || ImGui::IsKeyPressed(ImGuiKey_Escape)) session.dialog = Dialog::none;
    // Enter alone never replaces a file, so that pressing it twice cannot.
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
    if (shown_ == Dialog::open) session.open(file);
    if (shown_ == Dialog::environment) session.open_environment(file);
    if (shown_ == Dialog::save_scene) session.save_scene(file);
    if (shown_ == Dialog::save_screenshot) session.save_screenshot(file);
    session.dialog = Dialog::none;
}

}  // namespace tessera::view
