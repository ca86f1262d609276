#pragma once

#include <cstdint>
#include <vector>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// Normals for the polygons that have no usable ones, made as their runs say.
struct MadeNormals {
    struct AtCorner {
        std::uint32_t corner;
        glm::vec3 normal;
    };

    /// Where all smooth faces at a position share one normal, that normal; else zero. Empty if none is
    /// smooth.
    std::vector<glm::vec3> by_position;
    /// For the corners of flat faces, and along creases.
    std::vector<AtCorner> by_corner;
};

/// Whether every corner has a normal from the file. Those must be of unit length or zero.
inline bool has_own_normals(const Polygons& polygons, Face face) {
    for (std::size_t corner = face.begin; corner < face.end; ++corner) {
        if (polygons.normal_at(corner) == glm::vec3(0)) return false;
    }
    return true;
}

MadeNormals make_missing_normals(const Polygons& polygons);

}  // namespace tessera
