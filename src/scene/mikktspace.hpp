// Tangents in MikkTSpace, the convention in which Blender, Substance and game engines bake normal maps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tessera/scene/model.hpp>

#include "geometry/large_arrays.hpp"

namespace tessera {

/// For each vertex that was added to a mesh, the one that it is a copy of.
using CopiedVertices = std::vector<std::uint32_t>;

/// Gives tangents to a mesh of indexed triangles that has normals and the direction's UVs. A vertex whose
/// triangles need different ones, as where a texture is mirrored, is copied. Any other mesh stays as it is,
/// and gives nothing. The indices must be in range.
std::optional<CopiedVertices> generate_tangents(MeshData& mesh, const TangentDirection& direction);

/// Brings another array of the mesh's vertices up to date, unless it is empty.
template <class T>
void append_copies(std::vector<T>& values, std::span<const std::uint32_t> copied) {
    if (values.empty() || copied.empty()) return;
    reserve_large(values, values.size() + copied.size());
    for (const std::uint32_t vertex : copied) values.push_back(values[vertex]);
}

}  // namespace tessera
