#include "view/keys.hpp"

#include <algorithm>
#include <utility>

#include <imgui.h>

namespace tessera::view {
namespace {

using State = Shortcut::State;

State ticked_if(bool is_on) { return is_on ? State::ticked : State::plain; }
State enabled_if(bool applies) { return applies ? State::plain : State::disabled; }
State needs_selection(const Session& session) { return enabled_if(session.document.selection().has_value()); }

/// A row that turns something on and off.
template <bool Session::*flag>
constexpr Shortcut switch_row(const char* keys, const char* help, SDL_Keycode key) {
    return {keys,      help, [](Session& s, int) { s.*flag = !(s.*flag); },      key,
            KMOD_NONE, 1,    [](const Session& s) { return ticked_if(s.*flag); }};
}

template <Dialog dialog>
void open_dialog(Session& session, int /*key_index*/) {
    session.prompt = {dialog};
}

void save(Session& session, int /*key_index*/) {
    session.prompt = {};
    session.files.save();
}

void redo(Session& session, int /*key_index*/) { session.document.redo(); }

void toggle_photo(Session& session, int /*key_index*/) {
    Quality& quality = session.document.scene.quality;
    quality = quality == Quality::photo ? Quality::fast : Quality::photo;
    session.document.edited(Edit::look);
}

void view_along(Session& session, int axis, bool from_behind) {
    constexpr std::array<Side, 3> sides{Side::right, Side::top, Side::front},
        opposites{Side::left, Side::bottom, Side::back};
    session.document.camera.view_from((from_behind ? opposites : sides).at(axis));
}

void escape(Session& session, int /*key_index*/) {
    if (session.files.loading() != nullptr) return session.files.cancel_loading();
    if (!session.notices.shown().empty()) return session.notices.dismiss_all();
    if (std::exchange(session.measures, false) || std::exchange(session.first_person, false)) return;
    session.document.select({});
}

void flip_up_axis(Session& session, int /*key_index*/) {
    session.files.set_up_axis(session.files.up_axis() == UpAxis::y ? UpAxis::z : UpAxis::y);
}

constexpr auto shortcut_table = std::to_array<Shortcut>({
    {nullptr, "File"},
    {"Ctrl+O", "Open...", open_dialog<Dialog::open>, SDLK_o, KMOD_CTRL},
    {"Ctrl+I", "Add a model...", open_dialog<Dialog::add_model>, SDLK_i, KMOD_CTRL},
    {"Page Down", "Next file", [](Session& s, int) { s.files.open_neighbour(1); }, SDLK_PAGEDOWN},
    {"Page Up", "Previous file", [](Session& s, int) { s.files.open_neighbour(-1); }, SDLK_PAGEUP},
    {"F5", "Reload", [](Session& s, int) { s.files.reload(); }, SDLK_F5},
    {"Ctrl+S", "Save the scene", save, SDLK_s, KMOD_CTRL},
    {"Ctrl+Shift+S", "Save the scene as...", open_dialog<Dialog::save_scene>, SDLK_s,
     int{KMOD_CTRL} | KMOD_SHIFT},
    {"F12", "Screenshot", [](Session& s, int) { s.save_screenshot(s.unused_name(".png")); }, SDLK_F12},
    {"Shift+F12", "Screenshot as...", open_dialog<Dialog::save_screenshot>, SDLK_F12, KMOD_SHIFT},
    {"Ctrl+Q", "Quit", [](Session& s, int) { s.quit(); }, SDLK_q, KMOD_CTRL},

    {nullptr, "Edit"},
    {"Ctrl+Z", "Undo", [](Session& s, int) { s.document.undo(); }, SDLK_z, KMOD_CTRL, 1,
     [](const Session& s) { return enabled_if(s.document.history.can_undo()); }},
    {"Ctrl+Shift+Z", "Redo", redo, SDLK_z, int{KMOD_CTRL} | KMOD_SHIFT, 1,
     [](const Session& s) { return enabled_if(s.document.history.can_redo()); }},
    {"Ctrl+Y", nullptr, redo, SDLK_y, KMOD_CTRL},
    {"Click", "Select"},
    {"H", "Hide the selection", [](Session& s, int) { s.document.hide_selection(); }, SDLK_h, KMOD_NONE, 1,
     needs_selection},
    {"Shift+H", "Show everything", [](Session& s, int) { s.document.show_all(); }, SDLK_h, KMOD_SHIFT},
    {"T", "Move handle", [](Session& s, int) { s.document.moves_selection ^= true; }, SDLK_t, KMOD_NONE, 1,
     [](const Session& s) { return ticked_if(s.document.moves_selection); }},
    {"Delete", "Remove the object", [](Session& s, int) { s.document.remove_selection(); }, SDLK_DELETE,
     KMOD_NONE, 1, needs_selection},
    {"K", "Section plane", [](Session& s, int) { s.document.toggle_section(); }, SDLK_k, KMOD_NONE, 1,
     [](const Session& s) { return ticked_if(s.document.scene.section.has_value()); }},
    {"U", "Stand the model on Y or Z", flip_up_axis, SDLK_u, KMOD_NONE, 1,
     [](const Session& s) { return enabled_if(s.files.up_axis().has_value()); }},
    {"Esc", "Cancel or deselect", escape, SDLK_ESCAPE},

    {nullptr, "Camera"},
    {"Drag, arrows", "Orbit, or look around"},
    {"Right drag", "Pan; also Shift+drag"},
    {"Wheel", "Zoom towards the pointer"},
    {"Double click", "Orbit about that point"},
    {"F", "Frame the selection", [](Session& s, int) { s.document.frame_selection(); }, SDLK_f},
    {"Home", "Frame everything", [](Session& s, int) { s.document.frame_all(); }, SDLK_HOME},
    {"R", "Back to the first view", [](Session& s, int) { s.document.camera = s.document.first_view.camera; },
     SDLK_r},
    {"X, Y, Z", "From the right, top, front", [](Session& s, int i) { view_along(s, i, false); }, SDLK_x,
     KMOD_NONE, 3},
    {"Shift+X, Y, Z", "From the left, bottom, back", [](Session& s, int i) { view_along(s, i, true); },
     SDLK_x, KMOD_SHIFT, 3},
    {"O", "Orthographic",
     [](Session& s, int) { s.document.camera.set_orthographic(!s.document.camera.is_orthographic()); },
     SDLK_o, KMOD_NONE, 1, [](const Session& s) { return ticked_if(s.document.camera.is_orthographic()); }},
    switch_row<&Session::auto_rotates>("V", "Auto-rotate", SDLK_v),
    switch_row<&Session::first_person>("C", "First person", SDLK_c),
    {"W, A, S, D, Q, E", "Walk, sink and rise; Shift runs"},

    {nullptr, "View"},
    {"P", "Photo quality", toggle_photo, SDLK_p, KMOD_NONE, 1,
     [](const Session& s) { return ticked_if(s.document.scene.quality == Quality::photo); }},
    {"1 to 9", "Shaded, wireframe and others", [](Session& s, int i) { s.mode = ViewMode(i); }, SDLK_1,
     KMOD_NONE, int(view_mode_names.size())},
    switch_row<&Session::shows_grid>("G", "Grid", SDLK_g),
    switch_row<&Session::shows_dimensions>("B", "Dimensions", SDLK_b),
    switch_row<&Session::measures>("M", "Ruler", SDLK_m),
    switch_row<&Session::shows_lights>("L", "Light markers", SDLK_l),
    switch_row<&Session::playing>("Space", "Play the animation", SDLK_SPACE),
    switch_row<&Session::shows_panel>("Tab", "Panel", SDLK_TAB),
    {"F11", "Full screen"},
    {"F1", "All keys", open_dialog<Dialog::keys>, SDLK_F1},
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
    if (const Dialog dialog = session.prompt.dialog; dialog != Dialog::none) {
        const bool is_question = dialog == Dialog::save_changes || dialog == Dialog::discard_changes;
        if (is_question && key == SDLK_d && modifiers == KMOD_CTRL) return session.files.proceed();
        if (key == SDLK_ESCAPE || key == SDLK_F1) session.prompt = {};
        if (modifiers != KMOD_CTRL || (key != SDLK_q && dialog != Dialog::keys)) return;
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
    if (ImGui::GetIO().WantTextInput || session.prompt.dialog != Dialog::none ||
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
    // The event loop may have slept for long before the first step.
    const float step =
        std::min(elapsed_seconds, 0.04f) * ((SDL_GetModState() & KMOD_SHIFT) != 0 ? 3.0f : 1.0f);
    CameraController& camera = session.document.camera;
    if (pace != glm::vec3(0)) camera.walk(pace, step);
    if (turn != glm::vec2(0))
        session.first_person ? camera.look(turn * 90.0f * step) : camera.orbit(turn * 90.0f * step);
    return pace != glm::vec3(0) || turn != glm::vec2(0);
}

}  // namespace tessera::view
