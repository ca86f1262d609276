#include "view/files.hpp"

#include <algorithm>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/scene_file.hpp>

#include "common/program.hpp"

namespace tessera::view {
namespace {

/// Turns a scene's up axis to +Y.
glm::dmat4 standing_up(UpAxis up) {
    return make_transform(glm::dvec3(0), {up == UpAxis::z ? -90 : 0, 0, up == UpAxis::x ? 90 : 0});
}

void turn_object(Object& object, const glm::dmat4& turn) {
    if (!object.instances) {
        object.transform = turn * object.transform;
        return;
    }
    for (ObjectInstance& instance : *object.instances) instance.transform = turn * instance.transform;
}

}  // namespace

void Files::open(const std::vector<std::filesystem::path>& paths) {
    if (paths.empty()) return;
    if (const std::string type = app::lower_case_extension(paths[0]);
        paths.size() == 1 && (type == ".hdr" || type == ".exr"))
        return open_environment(paths[0]);
    try {
        open_current(Playlist(paths));
    } catch (const Error& error) {
        notices_.add(Notice::Kind::error, error.what());
    }
}

void Files::open_demo(const std::filesystem::path& file) {
    demo_file_ = file;
    open(std::vector{file});
}

void Files::open_neighbour(int step) {
    const Playlist next = playlist_.stepped(step);
    if (next.current() == playlist_.current())
        return notices_.add(Notice::Kind::news, "There is no other file");
    open_current(next);
}

void Files::open_current(const Playlist& playlist) {
    after_asking([this, playlist] {
        app::SceneOptions options = given_options_;
        if (!file_.empty()) {
            // These were meant for the first file.
            options.clip.reset();
            options.variant.reset();
            std::erase_if(options.settings,
                          [](const auto& setting) { return setting.key.starts_with("camera"); });
        }
        // Even if it fails to load, so that the next step leads past it.
        playlist_ = playlist;
        load(playlist.current(), options, Keep::nothing);
    });
}

void Files::open_environment(const std::filesystem::path& file) {
    loader_.load_environment(file, [this](Loaded& loaded) {
        if (!loaded.scene) return notices_.add(Notice::Kind::error, loaded.error);
        document_.scene.environment = loaded.scene->environment;
        document_.edited(Edit::look);
    });
}

void Files::add(const std::filesystem::path& file) {
    if (file_.empty()) return open(std::vector{file});
    loader_.load(file, options_without_settings(), document_.size, [this](Loaded& loaded) {
        warn(loaded.warnings);
        if (!loaded.scene) return notices_.add(Notice::Kind::error, loaded.error);
        const glm::dmat4 turn =
            glm::transpose(standing_up(document_.scene.up)) * standing_up(loaded.scene->up);
        const auto first = std::uint32_t(document_.scene.objects.size());
        const WorldBounds earlier = document_.extent();
        for (Object& object : loaded.scene->objects) {
            turn_object(object, turn);
            document_.scene.objects.push_back(std::move(object));
        }
        document_.edited(Edit::content);
        document_.select(Selection{first});
        document_.moves_selection = true;
        if (!earlier.contains(document_.extent())) document_.frame_all();
        on_loaded(false);
    });
}

void Files::reload() {
    is_scene_file(file_) ? revert("Reload " + file_.filename().string() + ", in place of your changes?")
                         : reload_assets();
}

void Files::follow_disk() {
    if (!is_scene_file(file_) || !was_changed_elsewhere()) return reload_assets();
    revert(file_.filename().string() + " has changed on disk. Reload it, in place of your changes?");
}

void Files::revert(const std::string& question) {
    const auto reload_now = [this] { load(file_, options_to_reload(), Keep::view); };
    if (!document_.history.is_modified()) return reload_now();
    prompt_ = {Dialog::discard_changes, question, reload_now};
}

void Files::reload_assets() {
    if (!file_.empty()) load(file_, options_to_reload(), Keep::edits_and_view);
}

app::SceneOptions Files::options_to_reload() const {
    app::SceneOptions options = options_;
    // The panorama has to be read again, since it may be what has changed.
    options.panorama.reset();
    // The axis that counts is the one on show, which an undo may have changed. An STL file that stands on Z
    // by Scene::up was loaded with no axis at all.
    if (const std::optional<UpAxis> up = up_axis(); up && (options.load.up || up != UpAxis::y))
        options.load.up = document_.scene.up == UpAxis::y ? up : std::nullopt;
    return options;
}

std::optional<UpAxis> Files::up_axis() const {
    const std::vector<Object>& objects = document_.scene.objects;
    if (objects.empty() || objects[0].model->source != bare_source_) return std::nullopt;
    return objects[0].model->source_up != UpAxis::y ? objects[0].model->source_up : document_.scene.up;
}

void Files::set_up_axis(UpAxis up) {
    app::SceneOptions options = options_;
    options.load.up = up;
    if (up_axis()) load(file_, options, Keep::edits);
}

void Files::load(const std::filesystem::path& file, const app::SceneOptions& options, Keep keep) {
    const bool has_size_option = std::ranges::count(options.settings, "size", &SceneSetting::key) > 0;
    const bool has_fixed_size = keep == Keep::nothing
                                    ? is_scene_file(file) && file != demo_file_ && !has_size_option
                                    : document_.has_fixed_size;
    const std::uint64_t changes = document_.history.change_count();
    const auto done = [this, options, keep, changes, has_fixed_size](Loaded& loaded) {
        if (!loaded.scene) {
            for (const std::string& warning : loaded.warnings) notices_.add(Notice::Kind::warning, warning);
            notices_.add(Notice::Kind::error, loaded.error);
            // Mending the file brings it back.
            if (keep != Keep::nothing) watch_.merge(loaded.files);
            return;
        }
        // The user has not been asked about what happened during the load.
        const bool was_edited =
            document_.history.is_modified() && changes != document_.history.change_count();
        const bool was_rewritten = is_scene_file(file_) && loaded.stamp != stamp_;
        if (keep == Keep::nothing && was_edited) return open_current(playlist_);
        if ((keep == Keep::view && was_edited) || (keep == Keep::edits_and_view && was_rewritten))
            return follow_disk();
        options_ = options;
        if (keep == Keep::nothing) document_.has_fixed_size = has_fixed_size;
        adopt(loaded, keep);
    };
    loader_.load(file, options, has_fixed_size ? std::nullopt : std::optional(document_.size), done);
}

void Files::adopt(Loaded& loaded, Keep keep) {
    notices_.dismiss_all();
    warnings_.clear();
    warn(loaded.warnings);
    file_ = loaded.file;
    const bool is_same_file = std::exchange(stamp_, loaded.stamp) == loaded.stamp;
    watch_ = std::move(loaded.files);

    Scene& fresh = loaded.scene.value();
    const bool camera_is_new = std::exchange(camera_in_file_, fresh.camera) != fresh.camera;
    if (keep == Keep::nothing) {
        bare_source_ = is_scene_file(file_) ? "" : fresh.objects.at(0).model->source;
        document_.replace(std::move(fresh));
    } else if (keep == Keep::edits) {
        stand_as(fresh);
    } else if (keep == Keep::view || (is_scene_file(file_) && !document_.history.is_modified())) {
        document_.reload(std::move(fresh), is_same_file);
    } else {
        document_.take_assets(fresh);
    }
    document_.select(keep == Keep::nothing ? std::nullopt : document_.selection());

    const bool is_reload = keep == Keep::view || keep == Keep::edits_and_view;
    const bool had_calibrated_lens = document_.has_calibrated_lens();
    document_.first_view = loaded.view;
    if (!is_reload || camera_is_new || (had_calibrated_lens && !document_.has_calibrated_lens()))
        document_.camera = loaded.view.camera;
    if (is_reload) notices_.add(Notice::Kind::news, "Reloaded " + file_.filename().string());
    if (keep == Keep::nothing && file_ != demo_file_) recent.add(file_);
    on_loaded(keep == Keep::nothing);
}

void Files::stand_as(const Scene& turned) {
    for (Object& object : document_.scene.objects) {
        if (object.model->source != bare_source_) continue;
        replace_model(object, turned.objects.at(0).model);
        drop_edits_of_missing_parts(object);
    }
    document_.scene.up = turned.up;
    document_.edited(Edit::content);
}

bool Files::has_scene_file() const { return is_scene_file(file_) && file_ != demo_file_; }

void Files::save() {
    if (file_.empty()) return;
    if (!has_scene_file() || was_changed_elsewhere()) {
        prompt_.dialog = Dialog::save_scene;
        return;
    }
    try {
        save_as(file_);
    } catch (const Error& error) {
        notices_.add(Notice::Kind::error, error.what());
        prompt_.dialog = Dialog::save_scene;
    }
}

void Files::save_as(const std::filesystem::path& file) {
    save_scene(document_.as_saved(), file);
    document_.history.mark_saved(document_.scene);
    notices_.add(Notice::Kind::news, "Saved " + file.string());
    const bool was_reloading = loading() != nullptr && loading()->file == file_;

    // The scene file is the open file from now on, and already holds what the options changed.
    if (is_scene_file(file_)) watch_.remove(file_);
    file_ = file;
    bare_source_.clear();
    options_ = options_without_settings();
    camera_in_file_ = document_.saved_camera();
    stamp_ = FileWatch::stamp_of(file_);
    watch_.set_main_file(file_, stamp_);
    recent.add(file_);
    // That reload would bring back what the file held before, so it starts again.
    if (was_reloading) reload_assets();
    proceed();
}

void Files::proceed() {
    if (const std::function<void()> action = std::exchange(prompt_, {}).proceed) action();
}

void Files::after_asking(std::function<void()> action) {
    if (!document_.history.is_modified() || file_.empty()) return action();
    prompt_ = {Dialog::save_changes, "Save your changes to " + file_.filename().string() + "?",
               std::move(action)};
}

Time Files::advance(bool may_change_scene) {
    if (may_change_scene) loader_.receive();
    warn(loader_.take_late_warnings());
    if (const Time now = Clock::now(); now >= next_poll_) {
        next_poll_ = now + std::chrono::milliseconds(300);
        if (may_change_scene && loading() == nullptr && watch_.poll()) follow_disk();
    }
    return loading() != nullptr ? Clock::now() + std::chrono::milliseconds(50) : next_poll_;
}

void Files::warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) notices_.add(Notice::Kind::warning, warning);
    warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
}

app::SceneOptions Files::options_without_settings() const {
    app::SceneOptions plain;
    plain.load = given_options_.load;
    plain.load.up.reset();
    plain.threads = given_options_.threads;
    return plain;
}

}  // namespace tessera::view
