#pragma once

#include <memory>
#include <string>

#include <SDL.h>
#include <imgui.h>

#include "view/lanes/gui_painter.hpp"

namespace tessera::view {

inline constexpr std::uint32_t panel_color = 0xff1e2025;

/// Dear ImGui's context, look and input. Its own SDL back end is not part of every distribution's package.
class Gui {
public:
    Gui();

    /// Sizes the text and the widgets. Call it between frames.
    void set_scale(float scale);
    void feed(const SDL_Event& event, float pixels_per_point);

    [[nodiscard]] GuiPainter& painter() { return painter_; }

private:
    std::unique_ptr<ImGuiContext, decltype(&ImGui::DestroyContext)> context_;
    GuiPainter painter_;
    float scale_ = 0;
    std::string pasted_;
};

}  // namespace tessera::view
