// The menus are the key list: each of its headings is a menu, and each row with one key an item.
#include "view/keys.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

void recent_menu(Files& files) {
    if (!ImGui::BeginMenu("Open recent", !files.recent.files().empty())) return;
    std::optional<std::filesystem::path> chosen;
    for (const std::filesystem::path& file : files.recent.files()) {
        ImGui::PushID(file.c_str());
        const std::string name = (file.parent_path().filename() / file.filename()).string();
        if (list_item(name, false, ImGui::CalcTextSize(name.c_str()).x)) chosen = file;
        tooltip(file.c_str());
        ImGui::PopID();
    }
    if (chosen) {
        ImGui::CloseCurrentPopup();
        files.open({*chosen});
    }
    ImGui::EndMenu();
}

void menu_item(Session& session, const Shortcut& row) {
    if (row.help == nullptr || row.action == nullptr || row.count > 1) return;
    const Shortcut::State state = row.state != nullptr ? row.state(session) : Shortcut::State::plain;
    if (ImGui::MenuItem(row.help, row.keys, state == Shortcut::State::ticked,
                        state != Shortcut::State::disabled))
        row.action(session, 0);
    if (row.key == SDLK_o && row.modifiers == KMOD_CTRL) recent_menu(session.files);
}

}  // namespace

void menu_bar(Session& session) {
    if (!ImGui::BeginMenuBar()) return;
    bool is_open = false;
    for (const Shortcut& row : shortcuts()) {
        if (row.keys != nullptr) {
            if (is_open) menu_item(session, row);
            continue;
        }
        if (is_open) ImGui::EndMenu();
        is_open = ImGui::BeginMenu(row.help);
    }
    if (is_open) ImGui::EndMenu();
    ImGui::EndMenuBar();
}

}  // namespace tessera::view
