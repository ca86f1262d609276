#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include <tessera/geometry/mesh.hpp>
#include <tessera/scene/animation.hpp>
#include <tessera/scene/camera.hpp>
#include <tessera/scene/effects.hpp>
#include <tessera/shaders/light.hpp>
#include <tessera/shaders/material.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The way that tangents run through a mesh's texture coordinates: along the u axis of some map.
struct TangentDirection {
    /// As TextureMap::uv_set.
    int uv_set = 0;
    /// Of unit length.
    glm::vec2 along{1, 0};
    /// Whether the map is laid on as its mirror image.
    bool mirrored = false;
};

/// Tangents that a file lacked, and its reader made. A material whose maps run another way does without them.
struct GeneratedTangents {
    TangentDirection direction;
    /// How many of the mesh's last vertices are copies, made where one vertex needed several tangents.
    std::size_t added_vertices = 0;
};

/// A mesh with one material.
struct Part {
    Mesh mesh;
    /// An index into Model::materials.
    std::size_t material = 0;
    std::vector<MorphTarget> morph_targets{};
    /// One array for each four joints that pull on a vertex, as long as the mesh's positions.
    std::vector<std::vector<JointWeights>> joint_weights{};
    /// For each of the mesh's submeshes, the node below the part's own that moves, hides and names it.
    std::vector<std::size_t> submesh_nodes{};
    /// Whether other faces lie back to back with these, which are then drawn only from the front.
    bool is_doubled = false;
    std::optional<GeneratedTangents> generated_tangents{};
};

/// Another look for a model, such as one of a product's colours.
struct Variant {
    std::string name;
    /// From an index into Model::parts to one into Model::materials. Other parts keep their own material.
    std::map<std::size_t, std::size_t> materials;
};

/// A place in a model's hierarchy. Its transform is matrix * translation * rotation * scale.
struct Node {
    std::string name;
    /// An index into Model::nodes, below this node's own.
    std::optional<std::size_t> parent;
    glm::dmat4 matrix{1};
    glm::dvec3 translation{0};
    glm::quat rotation{1, 0, 0, 0};
    glm::vec3 scale{1};
    /// Indices into Model::parts.
    std::vector<std::size_t> parts;
    /// If any, the parts are drawn once at each of these, in the node's own space.
    std::vector<glm::mat4> instances;
    /// An index into Model::skins. Parts with joint weights then follow its joints, not this node.
    std::optional<std::size_t> skin;
    /// At rest, for each of the parts' morph targets; those left out are 0.
    std::vector<float> morph_weights;
    /// In the node's own space.
    std::optional<Camera> camera;
    std::optional<Light> light;
    /// False hides its parts and its light, and those of the nodes below it.
    bool visible = true;
};

/// Changes one node for one object, and leaves the model alone. Each value that is given replaces the
/// node's own, and what a clip would make of it.
struct NodePose {
    std::optional<glm::dvec3> translation;
    std::optional<glm::quat> rotation;
    std::optional<glm::vec3> scale;
    std::optional<std::vector<float>> morph_weights;
    /// False hides its meshes, and those of the nodes below it.
    bool visible = true;
    /// True shows it even though the model or its clip hides it.
    bool reveals = false;

    friend bool operator==(const NodePose&, const NodePose&) = default;
};

/// By node name. Where several nodes share a name, all of them change.
using NodePoses = std::map<std::string, NodePose, std::less<>>;

/// Which axis of a file points up. Tessera's world has +Y up.
enum class UpAxis : std::uint8_t { x, y, z, negative_x, negative_y, negative_z };

/// The contents of one model file. Any number of objects, scenes and threads may share one.
struct Model {
    std::vector<Part> parts;
    std::vector<Material> materials;
    std::vector<Node> nodes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;

    /// The file it came from, if any, and how that was read; they let a scene be saved again.
    std::filesystem::path source;
    UpAxis source_up = UpAxis::y;
    /// What was subtracted from coordinates too large for floats (survey data), with +Y up; otherwise zero.
    /// A scene adds it back, so the model stands where its file says.
    glm::dvec3 origin{0};
    /// The settings with which bake_occlusion made this copy of a model.
    std::optional<BakedAo> baked_ao;
    /// Object::variant chooses one.
    std::vector<Variant> variants{};
};

/// A model of one mesh.
std::shared_ptr<Model> make_model(Mesh mesh, Material material = {});

/// The index of the model's first clip of that name. Throws Error, listing the names it does have.
std::size_t find_clip(const Model& model, std::string_view name);
/// The same for a node, and for a variant.
std::size_t find_node(const Model& model, std::string_view name);
std::size_t find_variant(const Model& model, std::string_view name);

}  // namespace tessera
#pragma GCC visibility pop
