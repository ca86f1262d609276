#include "view/selection.hpp"

#include <algorithm>

#include <tessera/scene/ids.hpp>

namespace tessera::view {
namespace {

/// By the model and its clip, as KHR_node_visibility has it.
bool model_shows(const Scene& scene, const Object& object, std::uint32_t node) {
    const Model& model = *object.model;
    const std::optional<float> time = object.time ? object.time : scene.time;
    float shown = model.nodes[node].visible ? 1 : 0;
    if (model.clips.empty() || (!time && !object.clip)) return shown != 0;
    for (const Channel& channel : model.clips[object.clip.value_or(0)].channels) {
        if (channel.node == node && channel.property == NodeProperty::visible && channel.keys)
            sample_keyframes(*channel.keys, time.value_or(0), {&shown, 1});
    }
    return shown != 0;
}

/// The same, with the object's own pose of the node.
bool pose_shows(const Scene& scene, const Object& object, std::uint32_t node) {
    const auto pose = object.nodes.find(object.model->nodes[node].name);
    if (pose == object.nodes.end()) return model_shows(scene, object, node);
    return pose->second.visible && (pose->second.reveals || model_shows(scene, object, node));
}

void reveal(const Scene& scene, Object& object, std::uint32_t node) {
    const std::vector<Node>& nodes = object.model->nodes;
    // A pose goes by name, so the other hidden nodes of that name have to be hidden by their index.
    for (std::uint32_t other = 0; other < nodes.size(); ++other) {
        if (other != node && nodes[other].name == nodes[node].name && !pose_shows(scene, object, other))
            object.hidden_nodes.push_back(other);
    }
    NodePose& pose = object.nodes[nodes[node].name];
    pose.visible = pose.reveals = true;
}

}  // namespace

Selection Selection::of(const Scene& scene, const StagedBatch& batch, const Placement& placement) {
    const Object& owner = scene.objects[placement.object];
    Selection selection{.object = placement.object, .material = batch.model_material};
    if (owner.instances) selection.instance = placement.instance;
    if (owner.model->nodes.size() > 1) selection.node = placement.node;
    return selection;
}

bool Selection::contains(const Scene& scene, const StagedBatch& batch, const Placement& placement) const {
    if (placement.object != object || (instance && placement.instance != *instance)) return false;
    if (material && batch.model_material != *material) return false;
    if (!node) return true;
    const std::vector<Node>& nodes = scene.objects[object].model->nodes;
    std::optional<std::size_t> ancestor = placement.node;
    while (ancestor && *ancestor > *node) ancestor = nodes[*ancestor].parent;
    return ancestor == node;
}

bool Selection::exists_in(const Scene& scene) const {
    if (object >= scene.objects.size()) return false;
    const Object& owner = scene.objects[object];
    return (!instance || (owner.instances && *instance < owner.instances->size())) &&
           (!node || *node < owner.model->nodes.size()) &&
           (!material || *material < owner.model->materials.size());
}

std::string Selection::name(const Scene& scene) const {
    std::string text = name_of(scene.objects[object]);
    if (instance) text += " #" + std::to_string(*instance);
    if (node) text += " / " + name_of_node(*scene.objects[object].model, *node);
    return text;
}

bool Selection::is_visible(const Scene& scene) const {
    const Object& owner = scene.objects[object];
    if (node) return std::ranges::count(owner.hidden_nodes, *node) == 0 && pose_shows(scene, owner, *node);
    return instance && owner.instances ? (*owner.instances)[*instance].visible : owner.visible;
}

void Selection::set_visible(Scene& scene, bool visible) const {
    Object& owner = scene.objects[object];
    if (node) {
        std::erase(owner.hidden_nodes, *node);
        if (!visible) owner.hidden_nodes.push_back(*node);
        if (visible && !pose_shows(scene, owner, *node)) reveal(scene, owner, *node);
    } else {
        (instance && owner.instances ? (*owner.instances)[*instance].visible : owner.visible) = visible;
    }
}

std::string name_of_node(const Model& model, std::uint32_t node) {
    return model.nodes[node].name.empty() ? "node " + std::to_string(node) : model.nodes[node].name;
}

std::string name_of_material(const Model& model, std::size_t material) {
    const std::string& name = model.materials[material].name;
    return name.empty() ? "material " + std::to_string(material) : name;
}

}  // namespace tessera::view
