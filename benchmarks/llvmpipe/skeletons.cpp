#include "skeletons.hpp"

#include <algorithm>
#include <utility>

#include <tessera/geometry/shapes.hpp>
#include <tessera/scene/pose.hpp>

namespace tessera::bench::gl {
namespace {

bool is_simply_skinned(const Model& model) {
    constexpr std::size_t most_joints = 128;
    const auto is_simple_part = [](const Part& part) {
        return part.joint_weights.size() == 1 && part.morph_targets.empty();
    };
    const auto is_simple_node = [](const Node& node) {
        return !node.light && !node.camera && node.instances.empty() && (node.skin || node.parts.empty());
    };
    return model.skins.size() == 1 && model.skins[0].joints.size() <= most_joints &&
           std::ranges::all_of(model.parts, is_simple_part) &&
           std::ranges::all_of(model.nodes, is_simple_node);
}

std::shared_ptr<const Model> meshes_at_rest(const Model& model) {
    Model rest{.parts = model.parts, .materials = model.materials};
    for (const Node& node : model.nodes) {
        if (!node.parts.empty()) rest.nodes.push_back({.parts = node.parts});
    }
    return std::make_shared<const Model>(std::move(rest));
}

/// A model whose posed parts are markers, one for each joint,
/// so that their transforms are the joint matrices.
std::shared_ptr<const Model> joint_markers(const Model& model) {
    Model markers{.parts = {{Mesh(make_plane())}},
                  .materials = {Material{}},
                  .nodes = model.nodes,
                  .clips = model.clips};
    for (Node& node : markers.nodes) {
        node.parts.clear();
        node.skin.reset();
    }
    for (const Joint& joint : model.skins[0].joints)
        markers.nodes.push_back({.parent = joint.node, .matrix = joint.inverse_bind, .parts = {0}});
    return std::make_shared<const Model>(std::move(markers));
}

}  // namespace

Skeletons::Skeletons(Scene& scene) : joints_(scene.objects.size()) {
    struct Split {
        std::shared_ptr<const Model> meshes, skeleton;
    };
    std::map<std::shared_ptr<const Model>, Split> splits;
    for (std::size_t index = 0; index < scene.objects.size(); ++index) {
        Object& object = scene.objects[index];
        if (!is_simply_skinned(*object.model)) continue;
        Split& split = splits[object.model];
        if (!split.meshes) split = {meshes_at_rest(*object.model), joint_markers(*object.model)};
        for (const Part& part : split.meshes->parts) weights_[&part.mesh] = part.joint_weights[0];

        const std::optional<float> time = object.time ? object.time : scene.time;
        std::optional<std::size_t> clip = std::exchange(object.clip, std::nullopt);
        if (!clip && time && !object.model->clips.empty()) clip = 0;
        figures_.push_back({index, split.skeleton, clip, time.value_or(0)});
        object.model = split.meshes;
    }
    pose();
}

void Skeletons::pose() {
    for (const Figure& figure : figures_) {
        const Pose posed = pose_model(*figure.skeleton, figure.clip, figure.time);
        std::vector<glm::mat4x3>& joints = joints_[figure.object];
        joints.resize(posed.parts.size());
        const std::size_t first_marker = figure.skeleton->nodes.size() - joints.size();
        for (const PosedPart& marker : posed.parts)
            joints[marker.node - first_marker] = glm::mat4x3(marker.transform);
    }
}

std::span<const JointWeights> Skeletons::weights_of(const Mesh& mesh) const {
    const auto found = weights_.find(&mesh);
    return found != weights_.end() ? found->second : std::span<const JointWeights>();
}

}  // namespace tessera::bench::gl
