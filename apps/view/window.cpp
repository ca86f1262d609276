#include "view/window.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <glm/common.hpp>

#include <tessera/error.hpp>

namespace tessera::view {
namespace {

auto surface_over(Image& image, glm::ivec2 size) {
    return std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>(
        SDL_CreateRGBSurfaceWithFormatFrom(image.view().pixels, size.x, size.y, 32, image.width() * 4,
                                           SDL_PIXELFORMAT_RGBA32),
        SDL_FreeSurface);
}

}  // namespace

Window::Video::Video() {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    const std::string_view driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "";
    // With no display, SDL quietly falls back on drivers that show nothing.
    if (driver.empty() || driver == "offscreen" || driver == "dummy") {
        SDL_Quit();
        throw Error(
            "there is no display to open a window on; for a picture, use: tessera render INPUT -o OUT.png");
    }
    // SDL would otherwise present through OpenGL.
    if (driver == "x11") SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
}

Window::Window()
    : window_(SDL_CreateWindow("Tessera", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480,
                               SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI),
              SDL_DestroyWindow) {
    if (!window_) throw Error(std::string("cannot open a window: ") + SDL_GetError());
}

void Window::show(glm::ivec2 size) {
    glm::ivec2 points = glm::vec2(size) / pixels_per_point();
    if (SDL_Rect room; SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(window_.get()), &room) == 0) {
        points = glm::min(points, {room.w, room.h});
    }
    SDL_SetWindowSize(window_.get(), points.x, points.y);
    SDL_SetWindowPosition(window_.get(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
    SDL_ShowWindow(window_.get());
}

void Window::set_title(const std::string& title) {
    if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Window::toggle_full_screen() {
    const bool is_full = (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_FULLSCREEN) != 0;
    SDL_SetWindowFullscreen(window_.get(), is_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

SDL_Surface& Window::surface() const {
    SDL_Surface* surface = SDL_GetWindowSurface(window_.get());
    if (surface == nullptr) throw Error(std::string("cannot draw into the window: ") + SDL_GetError());
    return *surface;
}

glm::ivec2 Window::size() const {
    return glm::clamp(glm::ivec2(surface().w, surface().h), 1, max_image_size);
}

float Window::pixels_per_point() const {
    int points = 0;
    SDL_GetWindowSize(window_.get(), &points, nullptr);
    return float(surface().w) / float(std::max(points, 1));
}

float Window::display_scale() const {
    if (pixels_per_point() > 1) return pixels_per_point();
    float dots_per_inch = 96;
    SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window_.get()), nullptr, &dots_per_inch, nullptr);
    return std::clamp(std::floor(dots_per_inch / 96 * 4 + 0.25f) / 4, 1.0f, 4.0f);
}

void Window::present(Image& canvas, const Rect& area) {
    const SDL_Surface& screen = surface();
    const Rect shown = area.intersect({0, 0, screen.w, screen.h});
    if (shown.empty()) return;
    std::byte* first = static_cast<std::byte*>(screen.pixels) + std::ptrdiff_t{shown.y} * screen.pitch +
                       std::ptrdiff_t{shown.x} * screen.format->BytesPerPixel;
    SDL_ConvertPixels(shown.width, shown.height, SDL_PIXELFORMAT_BGR888, &canvas.at(shown.x, shown.y),
                      canvas.width() * 4, screen.format->format, first, screen.pitch);
    const SDL_Rect changed{shown.x, shown.y, shown.width, shown.height};
    SDL_UpdateWindowSurfaceRects(window_.get(), &changed, 1);
}

void stretch_onto(Image& source, Image& canvas, glm::ivec2 size) {
    const glm::ivec2 source_size(source.width(), source.height());
    if (source_size == size) {
        for (int y = 0; y < size.y; ++y) std::copy_n(&source.at(0, y), size.x, &canvas.at(0, y));
    } else {
        SDL_SoftStretchLinear(surface_over(source, source_size).get(), nullptr,
                              surface_over(canvas, size).get(), nullptr);
    }
}

}  // namespace tessera::view
