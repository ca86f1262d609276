// One .model file of a 3MF package: the core specification, with the colours and textures of the materials
// extension and the paths of the production extension.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/imported/imported_scene.hpp"
#include "io/load_context.hpp"

namespace tessera::three_mf {

/// A build item, or a component of an object.
struct Placement {
    /// The file that holds the object; empty for this one.
    std::string path;
    std::uint32_t object = 0;
    glm::dmat4 transform{1};
};

struct Object {
    std::string name;
    /// Indices into ImportedScene::meshes.
    std::vector<std::uint32_t> meshes;
    std::vector<Placement> components;
};

struct ModelPart {
    double metres_per_unit = 0.001;
    std::map<std::uint32_t, Object> objects;
    std::vector<Placement> build;
};

/// Adds the file's meshes and materials to the scene, whose material 0 is for faces that name none.
ModelPart parse_model_part(std::string_view xml, ImportedScene& scene, LoadContext& context);

}  // namespace tessera::three_mf
