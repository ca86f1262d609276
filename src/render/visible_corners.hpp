// The part of a box that a view shows, as the corners of a convex solid.
#pragma once

#include <tessera/geometry/bounds.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/pipeline/view.hpp>

#include "render/short_list.hpp"

namespace tessera::detail {

/// A point p is inside a plane where dot(plane, (p, 1)) >= 0.
/// The longest list is a box, the camera's six planes and five of a cube's face.
inline constexpr std::size_t max_planes = 17;
using Planes = ShortList<glm::dvec4, max_planes>;
/// Any three planes may meet in a corner.
using Corners = ShortList<glm::dvec3, max_planes*(max_planes - 1) * (max_planes - 2) / 6>;

/// Through the four edges of the picture.
Planes side_planes(const View& view);
/// Those, and the near and far planes.
Planes frustum_planes(const View& view);

Corners corners_within(const Bounds& box, Planes planes);

/// The pixels that the solid covers in a picture of this size, and `margin` more on each side.
Rect pixels_around(const Corners& corners, const View& view, const glm::ivec2& size, const glm::vec2& margin);
/// The same for the part of a box that is in view, with a margin of one pixel.
Rect pixels_around(const Bounds& box, const View& view, const glm::ivec2& size);

}  // namespace tessera::detail
