#pragma once

#include "io/polygons/polygons.hpp"

namespace tessera {

/// Whether faces get normals at their vertices, or are left for a faceted Mesh.
enum class Faceted : bool { no, yes };

/// Takes the values out of `polygons`, and returns them with one of each for every vertex. Polygons::corners
/// then index these vertices. A position becomes several vertices only where its corners disagree.
MeshData join_corners(Polygons& polygons, Faceted faceted);

/// Calls visit(&MeshData::array) for each array that join_corners may fill.
template <class Visit>
void for_each_vertex_array(const Visit& visit) {
    visit(&MeshData::positions);
    visit(&MeshData::normals);
    visit(&MeshData::uvs);
    visit(&MeshData::colors);
    visit(&MeshData::srgb_colors);
}

}  // namespace tessera
