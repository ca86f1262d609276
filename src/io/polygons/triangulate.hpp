#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace tessera {

/// Replaces `triangles` with triples of indices into `polygon`, wound as it is. The polygon may be concave,
/// and may have holes that are joined to its outline by doubled edges.
/// Throws LimitError if it is too intricate.
void triangulate(std::span<const std::uint32_t> polygon, std::span<const glm::vec3> positions,
                 std::vector<std::uint32_t>& triangles);

}  // namespace tessera
