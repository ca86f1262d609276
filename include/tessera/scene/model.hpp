#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <tessera/geometry/mesh.hpp>
#include <tessera/scene/camera.hpp>
#include <tessera/shaders/light.hpp>
#include <tessera/shaders/material.hpp>

namespace tessera {

/// A mesh with one material.
struct Part {
    Mesh mesh;
    /// An index into Model::materials.
    std::size_t material = 0;
};

/// A place in a model's hierarchy. Its transform is matrix * translation * rotation * scale.
struct Node {
    std::string name;
    /// An index into Model::nodes, below this node's own.
    std::optional<std::size_t> parent;
    glm::mat4 matrix{1};
    glm::vec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};
    /// Indices into Model::parts.
    std::vector<std::size_t> parts;
    /// In the node's own space.
    std::optional<Camera> camera;
    std::optional<Light> light;
};

/// Which axis of a file points up. Tessera's world has +Y up.
enum class UpAxis : std::uint8_t { x, y, z };

/// The contents of one model file. Any number of objects, scenes and threads may share one.
struct Model {
    std::vector<Part> parts;
    std::vector<Material> materials;
    std::vector<Node> nodes;

    /// The file it came from, if any, and how that was read; they let a scene be saved again.
    std::filesystem::path source;
    UpAxis source_up = UpAxis::y;
    /// What was subtracted from coordinates too large for floats (survey data); otherwise zero.
    glm::dvec3 origin{0};
};

/// A model of one mesh.
std::shared_ptr<Model> make_model(Mesh mesh, Material material = {});

}  // namespace tessera
