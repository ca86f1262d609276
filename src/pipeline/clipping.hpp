// The perspective divide, and the primitives that are turned into polygons one at a time: lines, points, and
// triangles that reach past the near plane or the guard band.
#pragma once

#include <array>

#include <tessera/pipeline/detail/draw.hpp>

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

/// A convex polygon in screen space.
struct Polygon {
    /// Each of the five clipping planes can add a corner to a triangle's three. Two more allow for rounding.
    static constexpr int max_corners = 10;

    std::array<glm::vec3, max_corners> corners;
    int count = 0;
};

/// A vertex's outcode, as in Cohen and Sutherland's clipper, has a bit for each plane that it lies beyond.
/// A primitive whose corners all share a bit is wholly outside.
namespace outcode {
inline constexpr int left = 1;
inline constexpr int right = 2;
inline constexpr int above = 4;
inline constexpr int below = 8;
inline constexpr int too_near = 16;
inline constexpr int too_far = 32;
inline constexpr int all = 63;
}  // namespace outcode

/// The planes are the near and far ones, and the sides of the rectangle from `low` to `high` in screen space.
void compute_outcodes(const MeshletVertices& vertices, int count, glm::vec2 low, glm::vec2 high,
                      std::int32_t* codes);

/// What a primitive covers. `corners` is as in MeshletLayout.
/// One with a corner that is not finite covers nothing.
Polygon outline_of(const MeshletVertices& vertices, const ProjectedVertices& projected, std::int32_t corners,
                   Topology topology, float thickness);

}  // namespace tessera::detail::inline TESSERA_ISA
