#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// Points out of the polygon's front, and is twice its area long.
glm::dvec3 area_vector(std::span<const PolygonCorner> polygon, std::span<const glm::dvec3> positions);

/// Replaces `triangles` with triples of indices into `polygon`, wound as it is. The polygon may be concave,
/// and may have holes that are joined to its outline by doubled edges.
/// Throws LimitError if it is too intricate.
void triangulate(std::span<const PolygonCorner> polygon, std::span<const glm::dvec3> positions,
                 std::vector<std::uint32_t>& triangles);

}  // namespace tessera
