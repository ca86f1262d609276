#pragma once

#include <vector>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// For each face, whether others cover its back; empty if that holds for none. The copies may have vertices
/// of their own, and may be cut into triangles another way. Polygons::positions must be filled.
std::vector<bool> find_doubled_faces(const Polygons& polygons);

}  // namespace tessera
