// Where a frame's passes look from, and how little of each they need to draw.
#pragma once

#include <optional>

#include <tessera/pipeline/draw_state.hpp>
#include <tessera/pipeline/view.hpp>

#include "mujoco/layout.hpp"

namespace tessera::mujoco {

/// The picture is drawn with its bottom row first, so that samples and edges fall as they do in OpenGL.
View camera_view(const Eye& eye);

struct MirrorFit {
    View view;
    /// Where both the mirror and something for it to show may be.
    Rect area;
    glm::vec3 normal;
    /// The eye's mirror image.
    glm::vec3 eye;
};

/// Nothing if no reflection can be seen.
std::optional<MirrorFit> fit_mirror(const World& world, const Layout& layout, glm::ivec2 size);

/// The part of MuJoCo's shadow map that has casters in it, at no finer a grain than the picture can show.
struct MapFit {
    /// Of a square texture with a power of two as its `size`.
    View view;
    int size;
    Rect area;
    /// Whether no caster is cut open by the near plane.
    bool sees_only_outsides;
};

/// Nothing if the light can cast no shadow that shows.
std::optional<MapFit> fit_shadow_map(const GlLight& light, const World& world, const Layout& layout,
                                     int height);

/// A floor that has nothing on its dark side is left out of shadow maps, which then shrink to the objects.
bool plane_casts_shadow(const Geom& plane, const GlLight& light, const World& world, const Layout& layout);

}  // namespace tessera::mujoco
