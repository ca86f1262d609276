#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include <tessera/scene/scene.hpp>

#include "view/newer_assets.hpp"

namespace tessera::view {

/// A copy without the objects, which may have millions of instances. The scene ends up as it was.
[[nodiscard]] Scene settings_of(Scene& scene);

/// The states that a scene has been in, for undo and redo, and which of them is the saved one.
/// A step is all the edits between two calls of end_step, so that a whole drag can be one.
class History {
public:
    History() { states_.emplace_back(); }

    /// Forgets every step, and counts the scene as saved.
    void start(Scene& scene);
    /// Counts a scene that was just reloaded as saved, and keeps the steps before it. It is a step of its own
    /// if the user has work in the scene that it replaces. `is_same_file` if only models or images changed.
    void add_reload(Scene& scene, bool is_same_file);
    void note_edit();
    /// Does nothing unless there was an edit.
    void end_step(Scene& scene);

    [[nodiscard]] bool can_undo() const { return is_in_step_ || present_ > 0; }
    [[nodiscard]] bool can_redo() const { return !is_in_step_ && present_ + 1 < states_.size(); }
    /// Each returns whether it changed the scene.
    bool undo(Scene& scene);
    bool redo(Scene& scene);

    void mark_saved(Scene& scene);
    [[nodiscard]] bool is_modified() const {
        return is_in_step_ || states_[present_].number != saved_number_;
    }
    /// Rises with each edit, undo and redo.
    [[nodiscard]] std::uint64_t change_count() const { return change_count_; }

    /// Brings every state up to date with its files, and `scene` too.
    void use_newer(NewerAssets& assets, Scene& scene);

private:
    struct State {
        /// Without its objects.
        Scene settings;
        /// Those that did not change are shared with the state before.
        std::vector<std::shared_ptr<Object>> objects;
        /// The memory that it does not share, roughly.
        std::size_t bytes = 0;
        std::uint64_t number = 0;
        /// Whether it came from a file, and not from an edit.
        bool was_loaded = false;
    };

    [[nodiscard]] State capture(Scene& scene, const State& before);
    void go_to(std::size_t index, Scene& scene);
    void restore(Scene& scene) const;

    std::deque<State> states_;
    std::size_t present_ = 0;
    bool is_in_step_ = false;
    std::uint64_t change_count_ = 0, saved_number_ = 0;
};

}  // namespace tessera::view
