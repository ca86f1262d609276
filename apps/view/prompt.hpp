#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tessera::view {

enum class Dialog : std::uint8_t {
    none,
    keys,
    open,
    add_model,
    environment,
    save_scene,
    save_screenshot,
    /// Whether to save the edits, drop them or stay.
    save_changes,
    /// Whether to drop them or stay, where saving would defeat the purpose.
    discard_changes,
};

/// The dialog on show, and what waits for its outcome. Assigning another cancels that.
struct Prompt {
    Dialog dialog = Dialog::none;
    std::string question{};
    /// Runs once the edits are saved or given up.
    std::function<void()> proceed{};
};

}  // namespace tessera::view
