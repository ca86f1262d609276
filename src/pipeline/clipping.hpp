// The uncommon primitives, handled one at a time: lines, points, and triangles that reach past
// the near plane or the guard band.
#pragma once

#include <array>

#include <tessera/pipeline/draw.hpp>

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A meshlet's vertices after the perspective divide.
struct alignas(64) ProjectedVertices {
    std::array<float, Meshlet::max_vertices> x, y, z;
    /// Bit i is set if vertex i needs clipping, which makes its x, y and z meaningless. Lanes past the last
    /// vertex are clear.
    std::uint64_t clipped;
};

void project(const MeshletVertices& vertices, int count, ProjectedVertices& out);

/// A convex polygon in screen space. Five planes can add five corners to a triangle;
/// the rest is for rounding.
struct Polygon {
    std::array<glm::vec3, 10> corners;
    int count = 0;
};

/// For each vertex, a bit for each side of `box` (in screen space), and for the near and far planes,
/// that it lies beyond. A primitive whose corners share a bit cannot touch the box.
void outside_codes(const MeshletVertices& vertices, int count, glm::vec2 low, glm::vec2 high,
                   std::int32_t* codes);

/// What a primitive covers. `corners` is as in MeshletLayout.
/// One with a corner that is not finite covers nothing.
Polygon outline_of(const MeshletVertices& vertices, const ProjectedVertices& projected, std::int32_t corners,
                   Topology topology, float thickness);

}  // namespace tessera::detail::inline TESSERA_ISA
