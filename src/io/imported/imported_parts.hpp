#pragma once

#include <cstddef>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera {

struct ImportedParts {
    std::vector<Part> parts;
    /// A mesh gives a part for each kind of primitive, and one for its doubled faces.
    std::vector<std::vector<std::size_t>> parts_of_mesh;
    /// All the parts' joint weights refer to it.
    Skin skin;
};

/// Takes the meshes that nodes use from a scene that has been checked. Polygons, sides and missing normals
/// are treated as in an OBJ file, and equal vertices are joined.
ImportedParts build_imported_parts(ImportedScene& scene, LoadContext& context);

}  // namespace tessera
