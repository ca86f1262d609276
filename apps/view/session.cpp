#include "view/session.hpp"

#include <algorithm>
#include <cmath>

#include <tessera/io/scene_file.hpp>

#include "common/program.hpp"

namespace tessera::view {

Session::Session(const app::SceneOptions& options)
    : pictures(options.threads, notices),
      files(options, document, notices, prompt),
      shading_models(named_models(options.load.models)) {
    files.on_loaded = [this](bool is_new_file) {
        version_to_preload_ = document.look_version();
        if (!is_new_file) return;
        playing = false;
        ruler.clear();
        pictures.start_over();
    };
}

void Session::quit() {
    files.after_asking([this] { has_quit_ = true; });
}

void Session::rescue_edits() const {
    if (!document.history.is_modified()) return;
    try {
        const std::filesystem::path file = unused_name(".json");
        save_scene(document.as_saved(), file);
        app::print_warning("your unsaved edits are in " + file.string());
    } catch (const std::exception& error) {
        app::print_error(error.what());
    }
}

void Session::save_screenshot(const std::filesystem::path& file) {
    screenshots_.insert(file);
    PictureRequest shot = request();
    // The other views explain what is in the window, and so keep its lens.
    if (mode == ViewMode::shaded) {
        shot.camera = document.saved_camera();
        shot.size = document.saved_size();
    }
    pictures.save_screenshot(document.scene, shot, file);
}

std::filesystem::path Session::unused_name(const std::string& extension) const {
    const std::string stem = files.file().empty() ? "tessera" : files.file().stem().string();
    for (int number = 1;; ++number) {
        std::filesystem::path name = (stem + '-').append(std::to_string(number)).append(extension);
        std::error_code unreadable;  // Saving reports it.
        if (!screenshots_.contains(name) && !exists(symlink_status(name, unreadable))) return name;
    }
}

void Session::advance(float elapsed_seconds, bool is_in_gesture) {
    pictures.receive();
    // Another scene must not slip under a drag, or under a dialog that is about to save this one.
    const bool is_asking = prompt.dialog != Dialog::none && prompt.dialog != Dialog::keys;
    files_deadline_ = files.advance(!is_in_gesture && !is_asking);
    rebaker_.advance();
    if (version_to_preload_ && pictures.picture() &&
        pictures.picture()->scene_version >= *version_to_preload_) {
        version_to_preload_.reset();
        preloader_.start(document.stage());
    }
    pictures.drafts = preloader_.drafts();
    if (auto_rotates && !is_in_gesture) {
        // The event loop may have slept for long before the first step.
        constexpr float degrees_a_second = 20, longest_step = 0.1f;
        document.camera.orbit({degrees_a_second * std::min(elapsed_seconds, longest_step), 0});
    }
    if (!playing) return;
    const float length = document.duration();
    playing = length > 0;
    if (playing)
        document.set_time(
            std::fmod(document.scene.time.value_or(0) + elapsed_seconds * playing_speed, length));
}

std::optional<Grid> Session::grid() {
    if (!shows_grid || document.extent().empty()) return std::nullopt;
    const Camera& camera = document.camera.camera();
    Grid grid{int(document.up_axis()), camera.target.value()};
    double level = document.extent().min[grid.up_axis];
    if (document.scene.ground) level = document.scene.ground->height.value_or(level);
    const auto* parallel = std::get_if<Orthographic>(&camera.lens);
    const double sight =
        std::max<double>(parallel != nullptr ? parallel->height : document.distance_to_target(),
                         std::abs(grid.middle[grid.up_axis] - level));
    grid.middle[grid.up_axis] = level;
    grid.reach = 2.5 * sight;
    grid.spacing = std::pow(10.0, std::floor(std::log10(sight / 4)));
    return grid;
}

PictureRequest Session::request() {
    const Scene& scene = document.scene;
    return {.scene_version = document.look_version(),
            .casters_version = document.surfaces_version(),
            .camera = document.camera.camera(),
            .size = document.size,
            .samples = scene.samples,
            .tone_mapping = mode == ViewMode::nan_pixels ? ToneMapping::none : scene.tone_mapping,
            .quality = mode == ViewMode::shaded ? scene.quality : Quality::fast,
            .point_size = document.counts().points > 0 ? std::optional(scene.point_size) : std::nullopt,
            .mode = mode,
            .shadow_map = shadow_map,
            .grid = mode <= ViewMode::wireframe ? grid() : std::nullopt,
            .outlined = document.selection(),
            .outline_width = 2 * ui_scale};
}

Time Session::request_picture(Time asked) {
    return std::min({pictures.want(document.scene, request(), asked), notices.expire(), files_deadline_});
}

}  // namespace tessera::view
