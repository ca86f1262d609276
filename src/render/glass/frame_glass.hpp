// The passes that come before a view with glass in it. They draw its Backdrop:
//
//   1. The view at half size without glass or blended surfaces, its depths, and those of the nearest glass.
//   2. The back faces of volumes.
//   3. A survey of where clear glass looks, and there the view again at full size.
//   4. Blended over both pictures, the glass and the blended surfaces that are behind the nearest glass.
#pragma once

#include <optional>

#include "render/glass/backdrop.hpp"
#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Keeps its memory from frame to frame, and has none until it meets glass.
class FrameGlass {
public:
    /// For the view that `pass` was set up to draw. Returns null if that shows no glass; otherwise the
    /// backdrop lasts until the next call. Adds to `stats`.
    const Backdrop* prepare(const Pass& pass, const ViewContents& contents, Pipeline& pipeline,
                            PassStats& stats);

private:
    /// A picture of what is opaque, and its depths, which have the size of the passes that draw it.
    struct Picture {
        Texture &colors, &depths;
        Rect area;
        /// As in a BlurPyramid.
        int level;

        [[nodiscard]] glm::ivec2 size() const { return {depths.width(), depths.height()}; }
        [[nodiscard]] Target kept() const;
    };

    PassStats draw_half_picture(const Picture& picture, const ViewContents& contents, Pipeline& pipeline);
    PassStats draw_exits(const Stage& stage, Pipeline& pipeline);
    PassStats survey(const Stage& stage, Pipeline& pipeline);
    PassStats draw_sharp_picture(const ViewContents& contents, Pipeline& pipeline);
    PassStats draw_farther_layers(const Picture& picture, const ViewContents& contents, Pipeline& pipeline);

    // Of the view's own pass.
    View view_;
    glm::ivec2 size_{0};
    int samples_ = 1;
    Rect glass_area_;

    Backdrop backdrop_;
    ExitMap farther_exits_;
    BlurPyramid pyramid_;
    DepthGrid depth_grid_;
    SharpCells sharp_cells_;
    std::optional<Texture> depths_, glass_depths_, nearest_exits_, farthest_exits_, survey_;
    std::optional<Texture> sharp_colors_, sharp_depths_;
    Pass pass_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
