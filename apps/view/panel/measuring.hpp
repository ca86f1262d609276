// The ruler, and the box of the model's dimensions.
#pragma once

#include "view/panel/sketch.hpp"
#include "view/session.hpp"

namespace tessera::view {

/// Sets the ruler's next end on the surface under the pixel, or on a corner of it that is close by.
/// After the second end it starts again.
void place_ruler_end(Session& session, glm::vec2 pixel);
void draw_ruler(Session& session);
/// Around the selected object, or everything.
void draw_dimensions(Session& session);

}  // namespace tessera::view
