#include "view/history.hpp"

#include <set>
#include <utility>

#include <tessera/scene/ids.hpp>

namespace tessera::view {

Scene settings_of(Scene& scene) {
    // The objects step aside while the rest is copied. Moving their list leaves each at its address.
    std::vector<Object> objects = std::exchange(scene.objects, {});
    Scene settings = scene;
    scene.objects = std::move(objects);
    return settings;
}

void History::start(Scene& scene) {
    states_.assign(1, capture(scene, {}));
    present_ = 0;
    is_in_step_ = false;
    states_[0].was_loaded = true;
    saved_number_ = states_[0].number;
}

void History::add_reload(Scene& scene, bool is_same_file) {
    const bool replaces_work = is_modified() || (!is_same_file && !states_[present_].was_loaded);
    note_edit();
    if (replaces_work) {
        end_step(scene);
        states_[present_].was_loaded = true;
    } else {
        is_in_step_ = false;
        State reloaded = capture(scene, states_[present_]);
        reloaded.was_loaded = states_[present_].was_loaded;
        states_[present_] = std::move(reloaded);
    }
    saved_number_ = states_[present_].number;
}

void History::note_edit() {
    is_in_step_ = true;
    ++change_count_;
}

void History::end_step(Scene& scene) {
    if (!std::exchange(is_in_step_, false)) return;
    states_.resize(present_ + 1);
    states_.push_back(capture(scene, states_.back()));

    // Only scenes of very many instances come near this, and they keep at least one step.
    constexpr std::size_t most_bytes = std::size_t{512} << 20;
    std::size_t bytes = 0;
    for (const State& state : states_) bytes += state.bytes;
    for (; bytes > most_bytes && states_.size() > 2; states_.pop_front()) bytes -= states_.front().bytes;
    present_ = states_.size() - 1;
}

bool History::undo(Scene& scene) {
    end_step(scene);
    if (!can_undo()) return false;
    go_to(present_ - 1, scene);
    return true;
}

bool History::redo(Scene& scene) {
    if (!can_redo()) return false;
    go_to(present_ + 1, scene);
    return true;
}

void History::mark_saved(Scene& scene) {
    end_step(scene);
    saved_number_ = states_[present_].number;
}

void History::use_newer(NewerAssets& assets, Scene& scene) {
    end_step(scene);
    std::set<const Object*> updated;
    for (State& state : states_) {
        assets.update_settings(state.settings);
        for (const std::shared_ptr<Object>& object : state.objects) {
            if (updated.insert(object.get()).second) assets.update(*object);
        }
    }
    restore(scene);
}

History::State History::capture(Scene& scene, const State& before) {
    State state{.settings = settings_of(scene), .bytes = sizeof(State), .number = change_count_};
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        const bool is_same = i < before.objects.size() && *before.objects[i] == object;
        state.objects.push_back(is_same ? before.objects[i] : std::make_shared<Object>(object));
        state.bytes += sizeof(state.objects[i]);
        if (!is_same) state.bytes += sizeof(Object) + instance_count(object) * sizeof(ObjectInstance);
    }
    return state;
}

void History::go_to(std::size_t index, Scene& scene) {
    present_ = index;
    ++change_count_;
    restore(scene);
}

void History::restore(Scene& scene) const {
    scene = states_[present_].settings;
    for (const std::shared_ptr<Object>& object : states_[present_].objects)
        drop_edits_of_missing_parts(scene.objects.emplace_back(*object));
}

}  // namespace tessera::view
