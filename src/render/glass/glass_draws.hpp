// Records the draws of a stage's glass, for each of the passes that it is in.
#pragma once

#include "render/glass/backdrop.hpp"
#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Around some of the batches. Empty if there are none.
Bounds bounds_of(const Stage& stage, bool (*is_wanted)(const StagedBatch&));

/// As an opaque surface that shows the backdrop. Only the nearest glass of each pixel is then shaded.
void draw_nearest_glass(Pass& pass, const StagedBatch& batch, const Backdrop& backdrop);

/// The texels of a survey for SharpCells.
void draw_glass_survey(Pass& pass, const Stage& stage, const Backdrop& backdrop);

/// Blends the glass that is farther than the pass's depths into a picture of opaque things, whose own depths
/// are `occluders`.
void draw_farther_glass(Pass& pass, const Stage& stage, const Backdrop& backdrop, const Texture& occluders);

/// Depth alone.
void draw_glass_depths(Pass& pass, const Stage& stage, DepthTest test = DrawState{}.depth_test);

/// The texels of an ExitMap.
void draw_volume_exits(Pass& pass, const Stage& stage, const ScreenSpace& screen,
                       DepthTest test = DrawState{}.depth_test);

/// The texels of a ShadowTint, to a target that starts as (1, 1, 1, 0). Glass behind the shadow map's own
/// casters is left out; `drawn` is where that map holds them.
void draw_glass_shadows(Pass& pass, const Stage& stage, const Texture& shadow_map, const Rect& drawn,
                        const ExitMap& exits);

}  // namespace tessera::detail::inline TESSERA_ISA
