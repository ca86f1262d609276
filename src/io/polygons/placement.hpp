#pragma once

#include "io/polygons/polygons.hpp"

namespace tessera {

struct PlacedPositions {
    /// What was subtracted: the centre of what is drawn, if floats would visibly coarsen it where it stands.
    glm::dvec3 origin{0};
    bool are_all_used = true;
    /// Whether those that faces use are finite.
    bool are_all_finite = true;
};

/// Fills Polygons::positions with the floats that will be drawn. Precise positions stay as they are.
PlacedPositions place_positions(Polygons& polygons);

}  // namespace tessera
