#include "view/keys.hpp"

#include <algorithm>

#include <imgui.h>

#include <tessera/io/scene_file.hpp>

namespace tessera::view {
namespace {

void toggle(bool& flag) { flag = !flag; }

template <Dialog dialog>
void open_dialog(Session& session, int /*key_index*/) {
    session.dialog = dialog;
}

void view_along(Session& session, int axis, bool from_behind) {
    constexpr std::array<Side, 3> sides{Side::right, Side::top, Side::front},
        opposites{Side::left, Side::bottom, Side::back};
    session.document.camera.view_from((from_behind ? opposites : sides).at(axis));
}

void escape(Session& session, int /*key_index*/) {
    if (session.loading() != nullptr) return session.cancel_loading();
    if (!session.notices.shown().empty()) return session.notices.dismiss_all();
    if (session.first_person) return toggle(session.first_person);
    session.document.select({});
}

void flip_up_axis(Session& session, int /*key_index*/) {
    if (!is_scene_file(session.file()))
        session.set_up_axis(session.up_axis() == UpAxis::y ? UpAxis::z : UpAxis::y);
}

constexpr auto shortcut_table = std::to_array<Shortcut>({
    {nullptr, "Camera"},
    {"Drag, arrows", "Orbit, or look around in first person"},
    {"Right or Shift+drag", "Pan"},
    {"Wheel", "Zoom towards the pointer"},
    {"Double click", "Orbit about that point"},
    {"F", "Frame the selection, or everything", [](Session& s, int) { s.document.frame_selection(); },
     SDLK_f},
    {"Home", "Frame everything", [](Session& s, int) { s.document.frame_all(); }, SDLK_HOME},
    {"R", "Back to the first view", [](Session& s, int) { s.reset_camera(); }, SDLK_r},
    {"X, Y, Z", "View from the right, top, front", [](Session& s, int i) { view_along(s, i, false); }, SDLK_x,
     KMOD_NONE, 3},
    {"Shift+X, Y, Z", "View from the left, bottom, back", [](Session& s, int i) { view_along(s, i, true); },
     SDLK_x, KMOD_SHIFT, 3},
    {"O", "Orthographic or perspective",
     [](Session& s, int) { s.document.camera.set_orthographic(!s.document.camera.is_orthographic()); },
     SDLK_o},
    {"C", "First person or orbit", [](Session& s, int) { toggle(s.first_person); }, SDLK_c},
    {"W, A, S, D, Q, E", "Walk, sink and rise; Shift runs"},
    {nullptr, "Scene"},
    {"Click", "Select"},
    {"H", "Hide the selection", [](Session& s, int) { s.document.hide_selection(); }, SDLK_h},
    {"Shift+H", "Show everything", [](Session& s, int) { s.document.show_all(); }, SDLK_h, KMOD_SHIFT},
    {"U", "Stand a model up: Y or Z", flip_up_axis, SDLK_u},
    {"1 to 9", "Shaded, wireframe and the other views", [](Session& s, int i) { s.mode = ViewMode(i); },
     SDLK_1, KMOD_NONE, int(view_mode_names.size())},
    {"L", "Light markers", [](Session& s, int) { toggle(s.shows_lights); }, SDLK_l},
    {"Space", "Play or pause", [](Session& s, int) { toggle(s.playing); }, SDLK_SPACE},
    {"Esc", "Cancel, dismiss or deselect", escape, SDLK_ESCAPE},
    {nullptr, "Files and window"},
    {"Ctrl+O", "Open; or drop a file on the window", open_dialog<Dialog::open>, SDLK_o, KMOD_CTRL},
    {"F5", "Reload", [](Session& s, int) { s.reload(); }, SDLK_F5},
    {"Ctrl+S", "Save the scene", open_dialog<Dialog::save_scene>, SDLK_s, KMOD_CTRL},
    {"F12", "Screenshot, under a new name", [](Session& s, int) { s.save_screenshot(s.unused_name(".png")); },
     SDLK_F12},
    {"Shift+F12", "Screenshot as...", open_dialog<Dialog::save_screenshot>, SDLK_F12, KMOD_SHIFT},
    {"Tab", "Show or hide the panel", [](Session& s, int) { toggle(s.shows_panel); }, SDLK_TAB},
    {"F11", "Full screen"},
    {"F1", "This list", open_dialog<Dialog::keys>, SDLK_F1},
    {"Ctrl+Q", "Quit", [](Session& s, int) { s.wants_to_quit = true; }, SDLK_q, KMOD_CTRL},
});

}  // namespace

std::span<const Shortcut> shortcuts() { return shortcut_table; }

void press_key(const SDL_KeyboardEvent& press, Session& session, Window& window) {
    if (press.repeat != 0) return;
    const SDL_Keycode key = press.keysym.sym;
    int modifiers = KMOD_NONE;
    for (const int either_side : {KMOD_CTRL, KMOD_SHIFT, KMOD_ALT, KMOD_GUI}) {
        if ((press.keysym.mod & either_side) != 0) modifiers |= either_side;
    }
    if (session.dialog != Dialog::none && modifiers != KMOD_CTRL) {
        if (key == SDLK_ESCAPE || key == SDLK_F1) session.dialog = Dialog::none;
        return;
    }
    if (key == SDLK_F11) window.toggle_full_screen();
    for (const Shortcut& row : shortcut_table) {
        if (row.action != nullptr && row.modifiers == modifiers && key >= row.key &&
            key < row.key + row.count) {
            row.action(session, key - row.key);
        }
    }
}

bool walk_with_keys(Session& session, float elapsed_seconds) {
    if (ImGui::GetIO().WantTextInput || session.dialog != Dialog::none ||
        (SDL_GetModState() & KMOD_CTRL) != 0)
        return false;
    // By place on the keyboard, whatever its letters.
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const auto axis = [&](SDL_Scancode more, SDL_Scancode less) { return float(held[more] - held[less]); };
    const glm::vec2 turn(axis(SDL_SCANCODE_RIGHT, SDL_SCANCODE_LEFT),
                         axis(SDL_SCANCODE_DOWN, SDL_SCANCODE_UP));
    const glm::vec3 pace = session.first_person ? glm::vec3(axis(SDL_SCANCODE_D, SDL_SCANCODE_A),
                                                            axis(SDL_SCANCODE_E, SDL_SCANCODE_Q),
                                                            axis(SDL_SCANCODE_W, SDL_SCANCODE_S))
                                                : glm::vec3(0);
    // The first step follows a sleep of any length.
    const float step =
        std::min(elapsed_seconds, 0.04f) * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? 3.0f : 1.0f);
    CameraController& camera = session.document.camera;
    if (pace != glm::vec3(0)) camera.walk(pace, step);
    if (turn != glm::vec2(0))
        session.first_person ? camera.look(turn * 90.0f * step) : camera.orbit(turn * 90.0f * step);
    return pace != glm::vec3(0) || turn != glm::vec2(0);
}

}  // namespace tessera::view
