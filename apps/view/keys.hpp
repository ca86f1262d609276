#pragma once

#include <span>

#include "view/session.hpp"
#include "view/window.hpp"

namespace tessera::view {

/// A row of the key list, and of the menus.
struct Shortcut {
    enum class State : std::uint8_t { plain, ticked, disabled };

    const char* keys;
    /// Null for a second key that does the same as another, and is not listed.
    const char* help;
    /// Rows for the mouse and for held keys have no action. A row may stand for `count` consecutive keys.
    void (*action)(Session& session, int key_index) = nullptr;
    SDL_Keycode key = SDLK_UNKNOWN;
    int modifiers = KMOD_NONE;
    int count = 1;
    State (*state)(const Session& session) = nullptr;
};

/// A row without keys is a heading.
std::span<const Shortcut> shortcuts();

void press_key(const SDL_KeyboardEvent& press, Session& session, Window& window);
/// Moves the camera by the keys that are held down. Returns whether any are.
bool walk_with_keys(Session& session, float elapsed_seconds);

}  // namespace tessera::view
