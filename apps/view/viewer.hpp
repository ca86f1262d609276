#pragma once

#include "view/gui.hpp"
#include "view/panel/panel.hpp"
#include "view/session.hpp"
#include "view/window.hpp"

namespace tessera::view {

/// What one turn of the event loop did, for the benchmark.
struct StepReport {
    /// Set if a new picture reached the screen.
    std::shared_ptr<const Picture> picture;
    /// From input until the window was up to date but for the picture, and until a picture showed its effect.
    std::optional<double> input_to_panel_ms, input_to_picture_ms;
};

/// The window and its event loop. This thread never renders the scene, so the panel answers at once.
class Viewer {
public:
    /// The picture starts at the size in the options. Throws Error if there is no display.
    Viewer(const app::SceneOptions& options, std::optional<float> ui_scale);

    [[nodiscard]] Session& session() { return session_; }

    /// Sleeps until something happens, acts on it, and brings the screen up to date.
    StepReport step();

private:
    /// A part of the window that is painted only when it changes.
    struct Region {
        Rect area;
        std::size_t widgets = 0;
        std::shared_ptr<Picture> picture;

        friend bool operator==(const Region&, const Region&) = default;
    };

    /// Returns when the oldest input among them came, or never.
    Time take_events();
    void handle(const SDL_Event& event);
    void fit_to_window();
    void run_widgets();
    void update(Region& shown, const Rect& area, const std::shared_ptr<Picture>& picture);
    [[nodiscard]] std::string title() const;

    Window window_;
    Gui gui_;
    Session session_;
    Panel panel_;
    std::optional<float> fixed_scale_;
    glm::ivec2 size_{0};
    Region picture_region_, panel_region_;
    Time deadline_, last_step_ = Clock::now(), last_widgets_ = Clock::now();
    /// Dear ImGui takes a few frames to lay out what has just appeared.
    int frames_to_settle_ = 0;
    bool pointer_moved_ = false;
    /// Files that are dropped together come one by one.
    std::vector<std::filesystem::path> dropped_;
};

}  // namespace tessera::view
