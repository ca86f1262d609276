#pragma once

#include <set>

#include "view/files.hpp"
#include "view/picture_feed.hpp"
#include "view/rebaker.hpp"
#include "view/texture_preloader.hpp"

namespace tessera::view {

/// The viewer without its window: what is open, how it is shown, and the work under way on other threads.
/// Keys and widgets act on this.
class Session {
public:
    /// The options must be prepared.
    explicit Session(const app::SceneOptions& options);

    Document document;
    Notices notices;
    Prompt prompt;
    PictureFeed pictures;
    Files files;
    /// All that the menus offer.
    const std::vector<ShadingModel> shading_models;

    ViewMode mode = ViewMode::shaded;
    int shadow_map = 0;
    bool first_person = false;
    bool auto_rotates = false;
    bool playing = false;
    float playing_speed = 1;
    bool shows_panel = true;
    bool shows_lights = false;
    bool shows_grid = false;
    bool shows_dimensions = false;
    /// Clicks then place the ruler's ends, and do not select.
    bool measures = false;
    /// None, one or two points in the world.
    std::vector<glm::dvec3> ruler;
    /// Pixels for each unit of the interface.
    float ui_scale = 1;

    /// Asks first, if there are unsaved edits.
    void quit();
    [[nodiscard]] bool has_quit() const { return has_quit_; }
    /// For when the viewer cannot go on: saves any unsaved edits under an unused name, and prints that.
    void rescue_edits() const;

    /// It replaces the file: the caller asks first.
    void save_screenshot(const std::filesystem::path& file);
    /// A name in the current folder that no file has, such as teapot-2.png.
    [[nodiscard]] std::filesystem::path unused_name(const std::string& extension) const;

    /// Takes in finished pictures, loads and bakes, and plays the animation. A load waits while the user
    /// `is_in_gesture`, such as a drag.
    void advance(float elapsed_seconds, bool is_in_gesture);
    /// Whether the picture changes by itself.
    [[nodiscard]] bool is_moving() const { return playing || auto_rotates; }
    /// None unless it is shown.
    [[nodiscard]] std::optional<Grid> grid();
    [[nodiscard]] PictureRequest request();
    /// Asks for a picture of how things stand. Returns when to call again, if nothing happens.
    Time request_picture(Time asked);

private:
    bool has_quit_ = false;
    /// Some may still be on their way to disk.
    std::set<std::filesystem::path> screenshots_;
    Time files_deadline_;
    Rebaker rebaker_{document, notices};
    TexturePreloader preloader_;
    /// Textures are preloaded once this version of the scene is on the screen.
    std::optional<std::uint64_t> version_to_preload_;
};

}  // namespace tessera::view
