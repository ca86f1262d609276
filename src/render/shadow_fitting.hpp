// Where a light's shadow maps look, and how much of each the camera needs.
#pragma once

#include <tessera/shaders/detail/shadow.hpp>

#include "render/shadow_subjects.hpp"
#include "render/visible_corners.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// What shadows can be seen on.
struct Receivers {
    Bounds box;
    /// The camera's.
    View view;
    Planes planes;
    /// The corners of the part of `box` that lies within `planes`.
    Corners corners;
    /// Light that passes nowhere near this box reaches whatever it lands on.
    Bounds obstacles;
    /// Whether some receivers are lit at their vertices, which may lie far outside the planes.
    bool lit_at_vertices = false;
    ShadowSubjects subjects;
};

struct ShadowView {
    View view;
    /// The texels that the receivers can read.
    Rect area;
    /// Meshes shorter than this are left to a finer map.
    float least_caster = 0;
};

using ShadowViews = ShortList<ShadowView, std::max(6, ShadowSettings::max_cascades + max_shadow_subjects)>;

struct ShadowFit {
    /// One for each map, in the order that Shadow expects.
    ShadowViews views;
    Shadow::Layout layout;
    int map_size;
};

/// The settings' size, and the guard texels on each side.
int map_size_of(const Light& light);

/// `casters` is the box around the scene.
ShadowFit fit_shadow(const Light& light, const Bounds& casters, const Receivers& receivers);

/// A further normal offset, in scene units. The corners of a huge floor are rounded by more than a texel of
/// its subject's map, and the floor would shadow itself.
float rounding_offset(const Receivers& receivers);

}  // namespace tessera::detail::inline TESSERA_ISA
