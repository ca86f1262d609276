#pragma once

#include <memory>
#include <optional>
#include <string>

#include <SDL.h>
#include <glm/vec2.hpp>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/draw_state.hpp>

namespace tessera::view {

/// A window that shows pixels from memory. Sizes are in pixels, which on some displays are not SDL's points.
class Window {
public:
    /// Stays hidden until show(). Throws Error if there is no display.
    Window();

    /// At that size, or as near as the display allows.
    void show(glm::ivec2 size);
    void set_title(const std::string& title);
    void toggle_full_screen();

    [[nodiscard]] glm::ivec2 size() const;
    [[nodiscard]] float pixels_per_point() const;
    /// How much larger than at 96 dots an inch things should be drawn.
    [[nodiscard]] float display_scale() const;

    /// The pixels to paint, as blue, green, red and a spare byte. A change of size replaces them.
    [[nodiscard]] ImageView canvas();
    /// Stretches an RGBA image over the top-left `size` pixels of the canvas.
    void paint(const Image& picture, glm::ivec2 size);
    /// Puts part of the canvas on the screen.
    void present(const Rect& area);

private:
    struct Video {
        Video();
        Video(const Video&) = delete;
        Video& operator=(const Video&) = delete;
        ~Video() { SDL_Quit(); }
    } video_;
    [[nodiscard]] SDL_Surface& surface() const;

    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_;
    /// The canvas, on displays whose own pixels have another format.
    Image spare_canvas_;
    Image unstretched_;
};

}  // namespace tessera::view
