#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/gltf/accessors.hpp"
#include "io/gltf/hierarchy.hpp"

namespace tessera::gltf {

/// For each of the file's meshes, its indices into Model::parts; none if the scene does not show it.
using PartsOfMesh = std::vector<std::vector<std::size_t>>;

/// From the index of one of the file's materials, or -1 for the default, to its place in Model::materials.
using MaterialPlaces = std::map<int, std::size_t>;

struct PartPlaces {
    PartsOfMesh parts_of_mesh;
    MaterialPlaces materials;
};

/// Fills in the model's parts, materials and variants with what the scene shows. Meshes and images load in
/// parallel.
PartPlaces read_parts(const Document& document, const Hierarchy& hierarchy, Accessors& accessors,
                      LoadContext& context, Model& model);

}  // namespace tessera::gltf
