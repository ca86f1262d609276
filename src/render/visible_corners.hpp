// The part of a box that a view shows, as the corners of a convex solid.
#pragma once

#include <vector>

#include <tessera/geometry/bounds.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/pipeline/view.hpp>

namespace tessera::detail {

/// A point p is inside a plane where dot(plane, (p, 1)) >= 0.
using Planes = std::vector<glm::dvec4>;
using Corners = std::vector<glm::dvec3>;

/// Through the four edges of the picture.
Planes side_planes(const View& view);
/// Those, and the near and far planes.
Planes frustum_planes(const View& view);

Corners corners_within(const Bounds& box, Planes planes);

/// The pixels that the solid covers in a picture of this size, and `margin` more on each side.
Rect pixels_around(const Corners& corners, const View& view, const glm::ivec2& size, const glm::vec2& margin);

}  // namespace tessera::detail
