#pragma once

#include <memory>

#include <imgui.h>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/draw_state.hpp>

namespace tessera::view {

/// Draws Dear ImGui's triangles with Tessera's own pipeline, on the calling thread alone.
class GuiPainter {
public:
    GuiPainter();
    ~GuiPainter();

    /// Builds the fonts' texture, which is the only one that the viewer's widgets use.
    void set_fonts(ImFontAtlas& fonts);

    /// Equal for frames that paint the same into the area.
    [[nodiscard]] static std::size_t fingerprint(const ImDrawData& frame, const Rect& area);
    /// The canvas has blue first. It is rgba8, since Dear ImGui blends colours as the display shows them.
    void paint(const ImDrawData& frame, const Rect& area, const ImageView& canvas);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace tessera::view
