// What a face adds to the normal at each of its corners: its own normal, weighted by the corner's angle.
// Unlike area, that does not depend on how a surface was cut up (Thürmer and Wüthrich 1998).
#pragma once

#include <array>
#include <cstddef>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// In radians; 0 if an edge has no length.
float corner_angle(const Polygons& polygons, Face face, std::size_t corner);

/// The same for many triangles at once, laid out so that the compiler works on several in each instruction.
struct TriangleWedges {
    static constexpr std::size_t capacity = 256;
    using Row = std::array<float, capacity>;

    /// Of unit length, or NaN for a triangle with no area.
    std::array<Row, 3> normals;
    std::array<Row, 3> angles;

    /// For `count` faces from `first` on. All of the polygons must be triangles.
    void measure(const Polygons& polygons, std::size_t first, std::size_t count);
};

}  // namespace tessera
