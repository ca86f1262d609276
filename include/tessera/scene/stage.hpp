#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <tessera/scene/pose.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// One copy of a mesh.
struct Placement {
    /// From the mesh's space to the stage's.
    glm::mat4 transform{1};
    /// What the id output shows.
    std::uint32_t id = 0;
    /// Indices into Scene::objects, that object's instances (0 without a list), and its model's nodes.
    std::uint32_t object = 0;
    std::uint32_t instance = 0;
    std::uint32_t node = 0;
};

/// Copies of one mesh that share a material.
struct StagedBatch {
    const Mesh* mesh = nullptr;
    /// With every override applied, except that the shading model stands beside it.
    const Material* material = nullptr;
    /// With the material's parameters applied.
    const ShadingModel* model = nullptr;
    /// What the shading model needs, unless the material has a shader of its own or `lacks_normals` is set.
    ModelNeeds needs;
    /// Lines or points without the normals that the model needs.
    bool lacks_normals = false;
    Cull cull = Cull::none;
    std::span<const Placement> placements;
    /// Empty, or a factor of the albedo for each placement:
    /// instances that differ only in colour share a batch.
    std::span<const glm::vec4> tints;
    /// The material before overrides, as an index into those of the object's model.
    std::size_t model_material = 0;
    /// As Scene::point_size.
    float point_size = Scene::default_point_size;
};

/// What a scene shows at its moment in time: models posed, overrides applied, and every mesh in its place,
/// less what a section cuts away.
/// Meshes and bounds are floats in the stage's space, which is the world less origin().
/// It points into the scene, which must stay unchanged while the stage is in use.
class Stage {
public:
    Stage() = default;
    explicit Stage(const Scene& scene) { set(scene); }
    /// With Submeshes::apart, each group of an OBJ file is a placement of its own node, and so can be picked.
    explicit Stage(Submeshes submeshes) : submeshes_(submeshes) {}
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Starts over, reusing memory. Throws Error if an object has no model, a material is not valid, or past
    /// max_placements, and then has no batches. Without an `origin` it chooses one.
    void set(const Scene& scene, const std::optional<glm::dvec3>& origin = {});
    /// As set(scene), for the same scene after a change to its camera alone. It usually has nothing to do.
    void follow_camera(const Scene& scene);
    static constexpr std::size_t max_placements = 50'000'000;
    /// The most primitives in all the meshes that a section plane crosses, each of which is copied.
    static constexpr std::size_t max_cut_primitives = 50'000'000;

    /// Zero, unless the scene lies so far away that floats would coarsen it; then a point in the scene.
    [[nodiscard]] const glm::dvec3& origin() const { return origin_; }
    [[nodiscard]] glm::vec3 from_world(const glm::dvec3& point) const { return point - origin_; }
    [[nodiscard]] Bounds from_world(const WorldBounds& box) const {
        return {box.min - origin_, box.max - origin_};
    }
    [[nodiscard]] glm::dvec3 to_world(const glm::vec3& point) const { return origin_ + glm::dvec3(point); }
    [[nodiscard]] WorldBounds to_world(const Bounds& box) const {
        return {to_world(box.min), to_world(box.max)};
    }

    /// In the order of the scene's objects.
    [[nodiscard]] std::span<const StagedBatch> batches() const { return batches_; }
    /// The lights and the first camera that the models bring, in the world.
    [[nodiscard]] std::span<const Light> lights() const { return lights_; }
    [[nodiscard]] const std::optional<Camera>& camera() const { return camera_; }

    /// The set that the user's own models, shaders and passes were compiled for, if there are any.
    [[nodiscard]] std::optional<InstructionSet> instruction_set() const { return instruction_set_; }

    /// The scene's section plane, with its point filled in.
    [[nodiscard]] const std::optional<SectionPlane>& section() const { return section_; }

    /// Whether any material has a `mirror`.
    [[nodiscard]] bool has_mirrors() const { return has_mirrors_; }

    /// The box around the meshes' own boxes, which is loose where they are rotated.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    /// The same without the largest flat mesh, such as a floor. A plane cannot shadow itself, so every shadow
    /// in the scene has its caster or its receiver in this box.
    [[nodiscard]] const Bounds& bounds_without_floor() const { return bounds_without_floor_; }
    /// The box without the floor, or the whole box if there is nothing else. Effects take their scale from
    /// it.
    [[nodiscard]] const Bounds& subject_bounds() const {
        return bounds_without_floor_.empty() ? bounds_ : bounds_without_floor_;
    }
    /// The box around the vertices themselves, which takes longer to find.
    [[nodiscard]] Bounds tight_bounds() const;

private:
    struct PoseKey {
        const Model* model;
        std::optional<std::size_t> clip;
        float time;
        /// Null unless the object poses nodes of its own.
        const NodePoses* nodes;
        Submeshes submeshes;
        std::string_view variant;
        std::size_t object;
    };
    /// Instances of one object whose overrides agree, apart from the albedo if `tinted`.
    struct InstanceGroup {
        const MaterialOverride* material;
        bool tinted;
        std::size_t first, count;
    };
    /// What a batch's placements are made from: each of `parts` in each instance of the group.
    struct BatchSource {
        std::uint32_t object;
        std::uint32_t first_id;
        std::span<const PosedPart> parts;
        InstanceGroup group;
        std::size_t first_placement, first_tint;
        /// An index into materials_, unless the model's own will do.
        std::optional<std::size_t> material;
    };

    void pose_models(const Scene& scene);
    void group_instances(const Object& object);
    void add_sources(const Scene& scene, std::uint32_t index, std::uint32_t first_id);
    void add_lights_and_camera(const Object& object, const Pose& pose);
    StagedBatch batch_from(const Scene& scene, std::size_t index);
    void choose_origin_and_place(const Scene& scene);
    void place(const Scene& scene);
    void cut_batches(const SectionPlane& section);
    void fit_bounds_to_batches();
    [[nodiscard]] bool floats_will_do(const Pose& pose) const {
        return origin_ == glm::dvec3(0) && pose.origin == glm::dvec3(0);
    }
    Bounds place_run(const Scene& scene, const BatchSource& source, std::size_t first, std::size_t end);

    std::vector<StagedBatch> batches_;
    std::vector<Light> lights_;
    std::optional<Camera> camera_;
    std::optional<SectionPlane> section_;
    Bounds bounds_, bounds_without_floor_;
    glm::dvec3 origin_{0};
    std::optional<InstructionSet> instruction_set_;
    bool has_mirrors_ = false;

    Submeshes submeshes_ = Submeshes::together;
    std::vector<PoseKey> pose_keys_;
    std::vector<Pose> poses_;
    std::vector<std::size_t> pose_of_object_;
    /// The objects whose models bring lights or cameras.
    std::vector<std::uint32_t> objects_with_lights_;
    std::vector<InstanceGroup> groups_;
    std::vector<std::uint32_t> group_of_instance_;
    std::vector<std::uint32_t> grouped_instances_;
    std::vector<BatchSource> sources_;
    std::vector<Material> materials_;
    /// For each source, room for a model whose parameters had to be changed.
    std::vector<ShadingModel> models_;
    /// For each source, room for a copy of its mesh without the generated tangents.
    std::vector<std::unique_ptr<Mesh>> meshes_;
    std::vector<std::unique_ptr<Mesh>> cut_meshes_;
    std::size_t material_count_ = 0;
    std::vector<Placement> placements_;
    std::vector<glm::vec4> tints_;
    std::size_t placement_count_ = 0;
    std::size_t tint_count_ = 0;
};

}  // namespace tessera
#pragma GCC visibility pop
