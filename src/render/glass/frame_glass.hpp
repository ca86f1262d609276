// The passes that come before a view with glass in it. They draw its Backdrop:
//
//   1. The view without glass or blended surfaces, and its depths.
//   2. The depths of the nearest glass, and the back faces of volumes.
//   3. Blended over the first, the glass and the blended surfaces that are behind the nearest glass.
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

    /// Away from the glass, the backdrop is the finished picture. This lays those parts on the near plane of
    /// the view's pass, where they hide all else, so that nothing is shaded twice.
    void copy_finished_cells(Pass& pass) const;

private:
    PassStats draw_picture(const PassSetup& setup, const ViewContents& contents, Pipeline& pipeline);
    PassStats draw_depths(const PassSetup& setup, const Stage& stage, Pipeline& pipeline);
    PassStats draw_exits(const View& view, const Stage& stage, const Rect& glass_area, Pipeline& pipeline);
    PassStats draw_farther_layers(const PassSetup& setup, const ViewContents& contents,
                                  const Rect& glass_area, Pipeline& pipeline);
    BackdropDepths depths();
    void blur(BlurPyramid::Update update);

    glm::ivec2 size_{0};
    /// As the nearest glass sees it, and as farther glass does.
    Backdrop backdrop_, farther_backdrop_;
    std::optional<Texture> picture_, depths_, glass_depths_, nearest_exits_, farthest_exits_;
    CellGrid cells_;
    BlurPyramid pyramid_;
    Pass pass_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
