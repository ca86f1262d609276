#pragma once

#include <set>

#include "view/document.hpp"
#include "view/loader.hpp"
#include "view/picture_feed.hpp"
#include "view/rebaker.hpp"

namespace tessera::view {

enum class Dialog : std::uint8_t { none, keys, open, environment, save_scene, save_screenshot };

/// The viewer without its window: what is open, how it is shown, and the work under way on other threads.
/// Keys and widgets act on this.
class Session {
public:
    /// The options must be prepared.
    explicit Session(const app::SceneOptions& options)
        : pictures(options.threads, notices), given_options_(options), options_(options) {}

    /// All that the menus offer.
    [[nodiscard]] std::vector<ShadingModel> shading_models() const {
        return named_models(options_.load.models);
    }

    Document document;
    Notices notices;
    PictureFeed pictures;

    ViewMode mode = ViewMode::shaded;
    int shadow_map = 0;
    bool first_person = false;
    bool playing = false;
    float playing_speed = 1;
    bool shows_panel = true;
    bool shows_lights = false;
    Dialog dialog = Dialog::none;
    bool wants_to_quit = false;
    /// Pixels for each unit of the interface.
    float ui_scale = 1;

    /// The scene on show stays until the new one is ready, and if that fails.
    void open(const std::filesystem::path& file);
    /// A panorama, to light the scene that is open.
    void open_environment(const std::filesystem::path& file);
    /// Keeps the view. A bare model also keeps what the panel changed,
    /// whereas a scene file has the last word.
    void reload();
    void cancel_loading() { loader_.cancel(); }
    [[nodiscard]] const Loader::Progress* loading() const { return loader_.progress(); }
    /// Empty until something has loaded.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    /// For a bare model: a scene file says it for each object.
    [[nodiscard]] UpAxis up_axis() const { return options_.load.up.value_or(document.scene.up); }
    void set_up_axis(UpAxis up);
    void reset_camera();

    /// These replace the file: the caller asks first.
    void save_scene(const std::filesystem::path& file);
    void save_screenshot(const std::filesystem::path& file);
    /// A name in the current folder that no file has, such as teapot-2.png.
    [[nodiscard]] std::filesystem::path unused_name(const std::string& extension) const;

    /// Seconds in the longest clip that is chosen; 0 without any.
    [[nodiscard]] float duration() const;
    void set_time(float time);

    /// Takes in finished pictures, loads and bakes, and plays the animation.
    void advance(float elapsed_seconds);
    [[nodiscard]] PictureRequest request() const;
    /// Asks for a picture of how things stand. Returns when to call again, if nothing happens.
    Time request_picture(Time asked);

private:
    enum class Keep : std::uint8_t { nothing, settings, settings_and_view };
    void load(const std::filesystem::path& file, const app::SceneOptions& options, Keep keep);
    void adopt(Loaded& loaded, Keep keep);

    /// From the command line, and those that the open file was loaded with.
    app::SceneOptions given_options_, options_;
    std::filesystem::path file_;
    /// Some may still be on their way to disk.
    std::set<std::filesystem::path> screenshots_;
    std::optional<Camera> camera_in_file_;
    CameraController first_camera_ = document.camera;
    FileWatch watch_;
    Time next_poll_;
    Loader loader_;
    Rebaker rebaker_{document, notices};
};

}  // namespace tessera::view
