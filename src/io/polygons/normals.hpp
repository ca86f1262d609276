#pragma once

#include "io/polygons/polygons.hpp"

namespace tessera {

/// Gives every corner of every polygon a unit normal: the file's where it is usable, else one made as the
/// face's run says. Unusable normals on points and lines become absent.
void complete_normals(Polygons& polygons);

}  // namespace tessera
