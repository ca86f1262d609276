#include "view/files.hpp"

#include <algorithm>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/scene_file.hpp>

#include "common/program.hpp"

namespace tessera::view {
namespace {

/// Gives an object a newer version of its model, and keeps the edits to whatever is still in it.
void update_model(Object& object, const std::shared_ptr<const Model>& model) {
    const std::shared_ptr<const Model> old = std::exchange(object.model, model);
    if (!std::ranges::equal(old->nodes, model->nodes, {}, &Node::name, &Node::name)) {
        for (const std::uint32_t hidden : std::exchange(object.hidden_nodes, {})) {
            const auto same = std::ranges::find(model->nodes, old->nodes[hidden].name, &Node::name);
            if (same != model->nodes.end() && !same->name.empty())
                object.hidden_nodes.push_back(std::uint32_t(same - model->nodes.begin()));
        }
    }
    const auto lacks_node = [&](const auto& named) {
        return std::ranges::count(model->nodes, named.first, &Node::name) == 0;
    };
    std::erase_if(object.nodes, lacks_node);
    std::erase_if(object.node_ids, lacks_node);
    std::erase_if(object.materials, [&](const auto& named) {
        return std::ranges::count(model->materials, named.first, &Material::name) == 0;
    });
    if (object.clip >= model->clips.size()) object.clip.reset();
    if (std::ranges::count(model->variants, object.variant, &Variant::name) == 0) object.variant.clear();
}

/// Turns a scene's up axis to +Y.
glm::dmat4 standing_up(UpAxis up) {
    return make_transform(glm::dvec3(0), {up == UpAxis::z ? -90 : 0, 0, up == UpAxis::x ? 90 : 0});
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
            if (!object.instances) object.transform = turn * object.transform;
            document_.scene.objects.push_back(std::move(object));
        }
        document_.edited(Edit::content);
        document_.select(Selection{first});
        document_.moves_selection = true;
        if (!earlier.contains(document_.extent())) document_.frame_all();
        on_loaded(false);
    });
}

void Files::reload() { reload_asking("Reload " + file_.filename().string() + ", and lose your changes?"); }

void Files::reload_asking(const std::string& question) {
    if (file_.empty()) return;
    // It may be the file that has changed.
    options_.panorama.reset();
    if (!is_scene_file(file_)) {
        // An undo may have turned the model back. One that stands by Scene::up was not turned at all.
        if (const std::optional<UpAxis> up = up_axis(); up && (options_.load.up || up != UpAxis::y))
            options_.load.up = document_.scene.up == UpAxis::y ? up : std::nullopt;
        return load(file_, options_, Keep::edits_and_view);
    }
    const auto reload_now = [this] { load(file_, options_, Keep::view); };
    if (!document_.history.is_modified()) return reload_now();
    prompt_ = {Dialog::discard_changes, question, reload_now};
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
    const std::uint64_t changes = document_.history.change_count();
    loader_.load(file, options, document_.size, [this, options, keep, changes](Loaded& loaded) {
        const bool drops_edits = keep == Keep::nothing || keep == Keep::view;
        if (!loaded.scene) {
            for (const std::string& warning : loaded.warnings) notices_.add(Notice::Kind::warning, warning);
            notices_.add(Notice::Kind::error, loaded.error);
            // Mending the file brings it back.
            if (keep != Keep::nothing) watch_.merge(loaded.files);
        } else if (drops_edits && document_.history.is_modified() &&
                   changes != document_.history.change_count()) {
            // The user has not been asked about what was edited during the load.
            keep == Keep::nothing ? open_current(playlist_) : reload();
        } else {
            options_ = options;
            adopt(loaded, keep);
        }
    });
}

void Files::adopt(Loaded& loaded, Keep keep) {
    notices_.dismiss_all();
    warnings_.clear();
    warn(loaded.warnings);
    file_ = loaded.file;
    stamp_ = loaded.stamp;
    watch_ = std::move(loaded.files);

    Scene& fresh = loaded.scene.value();
    const bool camera_is_new = std::exchange(camera_in_file_, fresh.camera) != fresh.camera;
    if (keep == Keep::nothing || keep == Keep::view) {
        bare_source_ = is_scene_file(file_) ? "" : fresh.objects.at(0).model->source;
        document_.replace(std::move(fresh));
    } else {
        replace_bare_model(fresh, keep == Keep::edits);
    }
    document_.select(keep == Keep::nothing ? std::nullopt : document_.selection());

    const bool is_reload = keep == Keep::view || keep == Keep::edits_and_view;
    document_.first_camera = CameraController(loaded.camera, loaded.bounds, document_.scene.height);
    if (!is_reload || camera_is_new) document_.camera = document_.first_camera;
    if (is_reload) notices_.add(Notice::Kind::news, "Reloaded " + file_.filename().string());
    if (keep == Keep::nothing && file_ != demo_file_) recent.add(file_);
    on_loaded(keep == Keep::nothing);
}

/// Standing a model on another axis is an edit. A reload is not, and earlier steps get the new model too.
void Files::replace_bare_model(const Scene& fresh, bool is_edit) {
    const std::shared_ptr<const Model>& model = fresh.objects.at(0).model;
    const auto update = [&](Object& object) {
        if (object.model->source == bare_source_ && (is_edit || object.model->source_up == model->source_up))
            update_model(object, model);
    };
    std::ranges::for_each(document_.scene.objects, update);
    if (is_edit) {
        document_.scene.up = fresh.up;
        document_.edited(Edit::content);
    } else {
        document_.history.change_objects(update);
        document_.changed(Edit::content);
    }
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
    const Scene seen = document_.as_seen();
    save_scene(seen, file);
    document_.history.mark_saved(document_.scene);
    notices_.add(Notice::Kind::news, "Saved " + file.string());
    // A reload that is under way would bring back what the file held before.
    if (loading() != nullptr && loading()->file == file_) cancel_loading();

    // The scene file is the open file from now on, and already holds what the options changed.
    if (is_scene_file(file_)) watch_.remove(file_);
    file_ = file;
    bare_source_.clear();
    options_ = options_without_settings();
    camera_in_file_ = seen.camera;
    stamp_ = FileWatch::stamp_of(file_);
    watch_.set_main_file(file_, stamp_);
    recent.add(file_);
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

Time Files::advance(bool may_reload) {
    loader_.receive();
    warn(loader_.take_late_warnings());
    if (const Time now = Clock::now(); now >= next_poll_) {
        next_poll_ = now + std::chrono::milliseconds(300);
        if (may_reload && loading() == nullptr && watch_.poll()) {
            reload_asking(file_.filename().string() +
                          ", or a file that it uses, has changed on disk. Reload it, and lose your changes?");
        }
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
