// Where a shadow map looks, and how much of it the camera needs.
#pragma once

#include <vector>

#include <tessera/geometry/bounds.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/pipeline/view.hpp>
#include <tessera/shaders/light.hpp>

namespace tessera::detail {

/// Covers the scene's bounds for a directional light, and the outer cone for a spot light.
View shadow_view(const Light& light, const Bounds& scene);

/// Replaces `corners` with those of the part of the box that the view shows.
void visible_corners(const Bounds& box, const View& view, std::vector<glm::dvec3>& corners);

/// The texels that points between `receivers` can read.
Rect shadow_area(const View& light_view, const ShadowSettings& settings,
                 const std::vector<glm::dvec3>& receivers);

}  // namespace tessera::detail
