// Where a light's shadow maps look, and how much of each the camera needs.
#pragma once

#include <tessera/shaders/shadow.hpp>

#include "render/visible_corners.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// What shadows can be seen on.
struct Receivers {
    Bounds box;
    /// The camera's.
    View view;
    Planes planes;
    /// Of the box within the planes.
    Corners corners;
    /// Light that passes nowhere near this box reaches whatever it lands on.
    Bounds obstacles;
    /// Whether some are lit at their vertices, which may lie far outside the planes.
    bool lit_at_vertices = false;
};

struct ShadowView {
    View view;
    /// The texels that the receivers can read.
    Rect area;
};

using ShadowViews = ShortList<ShadowView, std::max(6, ShadowSettings::max_cascades)>;

Shadow::Layout layout_of(const Light& light);

/// The settings' size, and the guard texels on each side.
int map_size_of(const Light& light);

/// One view for each map, in the order that Shadow expects. `casters` is the box around the scene.
ShadowViews fit_shadow(const Light& light, const Bounds& casters, const Receivers& receivers);

}  // namespace tessera::detail::inline TESSERA_ISA
