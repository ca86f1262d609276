#include "view/window.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

#include <glm/common.hpp>

#include <tessera/error.hpp>

#include "view/lanes/channel_order.hpp"

namespace tessera::view {
namespace {

auto surface_over(const ImageView& image, glm::ivec2 size) {
    const auto pitch = int(image.row<std::byte>(1) - image.row<std::byte>(0));
    return std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>(
        SDL_CreateRGBSurfaceWithFormatFrom(image.pixels, size.x, size.y, 32, pitch, SDL_PIXELFORMAT_RGB888),
        SDL_FreeSurface);
}

ImageView view_of_size(Image& image, glm::ivec2 size) {
    if (size != glm::ivec2(image.width(), image.height())) image = Image(size.x, size.y, PixelFormat::rgba8);
    return image.view();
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

ImageView Window::canvas() {
    const SDL_Surface& screen = surface();
    if (screen.format->format != SDL_PIXELFORMAT_RGB888) return view_of_size(spare_canvas_, size());
    return {screen.pixels, size().x, size().y, PixelFormat::rgba8, screen.pitch};
}

void Window::paint(const Image& picture, glm::ivec2 size) {
    const glm::ivec2 own_size(picture.width(), picture.height());
    if (own_size == size) return copy_as_bgra(picture, canvas());
    const ImageView unstretched = view_of_size(unstretched_, own_size);
    copy_as_bgra(picture, unstretched);
    SDL_SoftStretchLinear(surface_over(unstretched, own_size).get(), nullptr,
                          surface_over(canvas(), size).get(), nullptr);
}

void Window::present(const Rect& area) {
    SDL_Rect changed{area.x, area.y, area.width, area.height};
    if (const ImageView painted = canvas(); painted.pixels != surface().pixels) {
        SDL_BlitSurface(surface_over(painted, size()).get(), &changed, &surface(), &changed);
    }
    SDL_UpdateWindowSurfaceRects(window_.get(), &changed, 1);
}

}  // namespace tessera::view
