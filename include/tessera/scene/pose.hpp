#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <tessera/scene/model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct PosedPart {
    /// Points into the model, or into the pose itself where the mesh is deformed.
    const Mesh* mesh = nullptr;
    /// From the mesh's space to the model's.
    glm::mat4 transform{1};
    /// Indices into Model::materials and Model::nodes.
    std::size_t material = 0;
    std::size_t node = 0;
    /// As Part::is_doubled.
    bool is_doubled = false;
    /// Null unless the part has them.
    const GeneratedTangents* generated_tangents = nullptr;
};

/// How a part with submeshes, such as an OBJ file's groups, is posed. Whole parts draw faster, so they
/// are kept for as long as their submeshes stay together. Apart, each submesh is a PosedPart of its own node.
enum class Submeshes : bool { together, apart };

/// A model at one moment, with its hierarchy flattened into the model's space, less `origin`.
struct Pose {
    std::vector<PosedPart> parts;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    /// From each node's space to the model's.
    std::vector<glm::mat4> nodes;
    /// Owns the skinned and morphed meshes.
    std::vector<std::shared_ptr<const Mesh>> deformed;
    /// Model::origin, unless the pose is recentred. All the rest is measured from this point.
    glm::dvec3 origin{0};
    /// The materials that the clip changes, by their index in Model::materials.
    std::map<std::size_t, Material> animated_materials;

    /// One of the posed model's materials, as it is at this moment.
    [[nodiscard]] const Material& material(const Model& model, std::size_t index) const {
        const auto animated = animated_materials.find(index);
        return animated != animated_materials.end() ? animated->second : model.materials[index];
    }
};

/// Poses the model `time` seconds into an animation clip, or at rest without one.
/// Past its end a clip holds its last keys. At rest, skins and morphs follow the nodes as they are stored.
/// Throws Error if an index in the model is out of range, or if it lacks the variant or one of `nodes`.
/// Hidden nodes give no parts and no lights. The model must outlive the pose.
Pose pose_model(const Model& model, std::optional<std::size_t> clip = {}, float time = 0,
                const NodePoses& nodes = {}, std::string_view variant = {});
/// The same, reusing the memory of an earlier pose.
void pose_model(const Model& model, std::optional<std::size_t> clip, float time, Pose& pose,
                const NodePoses& nodes = {}, std::string_view variant = {});
/// The same, but nodes that lie too far away for floats are measured from a Pose::origin near them.
void pose_model_recentred(const Model& model, std::optional<std::size_t> clip, float time, Pose& pose,
                          const NodePoses& nodes = {}, Submeshes submeshes = Submeshes::together,
                          std::string_view variant = {});

/// A light or a camera, moved by a transform. The transform's scale changes no lens or range, and a light in
/// camera space stays as it is.
Light placed_light(Light light, const glm::mat4& transform);
Light placed_light(Light light, const glm::dmat4& transform);
Camera placed_camera(Camera camera, const glm::mat4& transform);
Camera placed_camera(Camera camera, const glm::dmat4& transform);

/// The same light in world space, if it is in the camera's.
Light light_in_world(Light light, const glm::mat4& world_to_camera);

}  // namespace tessera
#pragma GCC visibility pop
