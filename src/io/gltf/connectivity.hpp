#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <tessera/geometry/mesh.hpp>

#include "io/gltf/budget.hpp"

namespace tessera::gltf {

/// With glTF's numbers.
enum class PrimitiveMode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

/// How a Mesh is made from a primitive's vertices.
struct Connectivity {
    Topology topology = Topology::triangles;
    /// For each vertex of the Mesh, the primitive's vertex that it copies; empty for all of them in order.
    std::vector<std::uint32_t> vertices;
    /// Empty if there is nothing to draw.
    std::vector<std::uint32_t> indices;
};

/// Turns corners joined by a glTF primitive mode into separate points, lines or triangles. With `flat`, no
/// triangle shares a vertex. Throws Error for an unknown mode, or an index that is not below `vertex_count`.
Connectivity connect(PrimitiveMode mode, std::vector<std::uint32_t> corners, std::size_t vertex_count,
                     bool flat, Budget& budget);

}  // namespace tessera::gltf
