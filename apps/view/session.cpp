#include "view/session.hpp"

#include <algorithm>
#include <cmath>

#include <tessera/io/scene_file.hpp>

#include "common/program.hpp"

namespace tessera::view {
namespace {

/// Of the object's chosen clip; 0 without any.
float clip_seconds(const Object& object) {
    const std::vector<Clip>& clips = object.model->clips;
    return clips.empty() ? 0 : clips[object.clip.value_or(0)].duration();
}

}  // namespace

void Session::open(const std::filesystem::path& file) {
    if (const std::string type = app::lower_case_extension(file); type == ".hdr" || type == ".exr")
        return open_environment(file);
    app::SceneOptions options = given_options_;
    if (!file_.empty()) {
        // These were meant for the first file.
        options.clip.reset();
        options.variant.reset();
        std::erase_if(options.settings,
                      [](const auto& setting) { return setting.key.starts_with("camera"); });
    }
    load(file, options, Keep::nothing);
}

void Session::open_environment(const std::filesystem::path& file) {
    loader_.load_environment(file, [this](Loaded& loaded) {
        if (!loaded.scene) return notices.add(Notice::Kind::error, loaded.error);
        document.scene.environment = loaded.scene->environment;
        document.edited(Edit::look);
    });
}

void Session::reload() {
    if (file_.empty()) return;
    // It may be the file that has changed.
    options_.panorama.reset();
    load(file_, options_, Keep::settings_and_view);
}

void Session::set_up_axis(UpAxis up) {
    app::SceneOptions options = options_;
    options.load.up = up;
    if (!file_.empty()) load(file_, options, Keep::settings);
}

void Session::reset_camera() { document.camera = first_camera_; }

void Session::load(const std::filesystem::path& file, const app::SceneOptions& options, Keep keep) {
    loader_.load(file, options, document.size, [this, options, keep](Loaded& loaded) {
        if (loaded.scene) {
            notices.dismiss_all();
            options_ = options;
        }
        for (std::string& warning : loaded.warnings) notices.add(Notice::Kind::warning, std::move(warning));
        if (loaded.scene) return adopt(loaded, keep);
        notices.add(Notice::Kind::error, loaded.error);
        // Mending the file brings it back.
        if (keep != Keep::nothing) watch_.merge(loaded.files);
    });
}

void Session::adopt(Loaded& loaded, Keep keep) {
    Scene& scene = document.scene;
    Scene& fresh = loaded.scene.value();
    const bool camera_is_new = std::exchange(camera_in_file_, fresh.camera) != fresh.camera;
    const bool keeps_edits = keep != Keep::nothing && !is_scene_file(loaded.file);
    if (keeps_edits) {
        Object& object = scene.objects.at(0);
        const std::shared_ptr<const Model> old = std::exchange(object.model, fresh.objects.at(0).model);
        if (!std::ranges::equal(old->nodes, object.model->nodes, {}, &Node::name, &Node::name))
            object.hidden_nodes.clear();
        std::erase_if(object.materials, [&](const auto& named) {
            return std::ranges::count(object.model->materials, named.first, &Material::name) == 0;
        });
        if (object.clip >= object.model->clips.size()) object.clip.reset();
        if (std::ranges::count(object.model->variants, object.variant, &Variant::name) == 0)
            object.variant.clear();
    } else {
        scene = std::move(fresh);
        document.selected_light.reset();
    }
    document.edited(Edit::content);
    if (!keeps_edits || scene.objects[0].hidden_nodes.empty()) rebaker_.mark_current();
    document.select(keep == Keep::nothing ? std::nullopt : document.selection());

    first_camera_ = CameraController(loaded.camera, loaded.bounds, scene.height);
    if (keep != Keep::settings_and_view || camera_is_new) reset_camera();
    if (keep == Keep::nothing) {
        playing = false;
        pictures.start_over();
    }
    if (keep == Keep::settings_and_view)
        notices.add(Notice::Kind::news, "Reloaded " + loaded.file.filename().string());
    file_ = loaded.file;
    watch_ = std::move(loaded.files);
}

void Session::save_scene(const std::filesystem::path& file) {
    tessera::save_scene(document.as_seen(), file);
    notices.add(Notice::Kind::news, "Saved " + file.string());
}

void Session::save_screenshot(const std::filesystem::path& file) {
    screenshots_.insert(file);
    pictures.save_screenshot(document.scene, request(), file);
}

std::filesystem::path Session::unused_name(const std::string& extension) const {
    const std::string stem = file_.empty() ? "tessera" : file_.stem().string();
    for (int number = 1;; ++number) {
        std::filesystem::path name = (stem + '-').append(std::to_string(number)).append(extension);
        std::error_code unreadable;  // Saving reports it.
        if (!screenshots_.contains(name) && !exists(symlink_status(name, unreadable))) return name;
    }
}

float Session::duration() const {
    float longest = 0;
    for (const Object& object : document.scene.objects) longest = std::max(longest, clip_seconds(object));
    return longest;
}

void Session::set_time(float time) {
    const float step = time - document.scene.time.value_or(0);
    document.scene.time = time;
    // An object with a time of its own keeps its lead over the others.
    for (Object& object : document.scene.objects) {
        const float length = clip_seconds(object);
        if (object.time && length > 0) object.time = glm::mod(*object.time + step, length);
    }
    document.edited(Edit::surfaces);
}

void Session::advance(float elapsed_seconds) {
    pictures.receive();
    loader_.receive();
    rebaker_.advance();
    if (const Time now = Clock::now(); now >= next_poll_) {
        next_poll_ = now + std::chrono::milliseconds(300);
        if (loading() == nullptr && watch_.poll()) reload();
    }
    if (!playing) return;
    const float length = duration();
    playing = length > 0;
    if (playing)
        set_time(std::fmod(document.scene.time.value_or(0) + elapsed_seconds * playing_speed, length));
}

PictureRequest Session::request() const {
    return {.scene_version = document.look_version(),
            .casters_version = document.surfaces_version(),
            .camera = document.camera.camera(),
            .size = document.size,
            .samples = document.scene.samples,
            .tone_mapping = mode == ViewMode::nan_pixels ? ToneMapping::none : document.scene.tone_mapping,
            .mode = mode,
            .shadow_map = shadow_map,
            .outlined = document.selection(),
            .outline_width = 2 * ui_scale};
}

Time Session::request_picture(Time asked) {
    const Time progress = loading() != nullptr ? Clock::now() + std::chrono::milliseconds(50) : never;
    return std::min(
        {pictures.want(document.scene, request(), asked), notices.expire(), next_poll_, progress});
}

}  // namespace tessera::view
