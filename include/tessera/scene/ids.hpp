#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tessera/scene/pose.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What an id in Outputs::ids stands for. Several entries may share one id.
struct IdEntry {
    std::uint32_t id = 0;
    /// Indices into Scene::objects, and into that object's instances (0 without a list).
    std::size_t object = 0;
    std::size_t instance = 0;
    /// For an id given in Object::node_ids, an index into the model's nodes.
    std::optional<std::size_t> node;
};

/// Every id that the scene can show, hidden instances included.
/// Throws Error for a node name that a model lacks.
std::vector<IdEntry> id_table(const Scene& scene);

/// The object's own name, or else its model's file name without the extension.
inline std::string name_of(const Object& object) {
    return object.name.empty() && object.model ? object.model->source.stem().string() : object.name;
}

inline std::size_t instance_count(const Object& object) {
    return object.instances ? object.instances->size() : 1;
}

/// `first_id` is one more than the number of instances in all earlier objects.
inline std::uint32_t instance_id(const Object& object, std::size_t instance, std::uint32_t first_id) {
    const std::uint32_t shared = object.id.value_or(first_id + std::uint32_t(instance));
    return object.instances ? (*object.instances)[instance].id.value_or(shared) : shared;
}

/// The id given to a node or to the nearest of its ancestors that has one.
std::optional<std::uint32_t> node_id(const Object& object, std::size_t node);

/// A mesh's submeshes must be posed apart if the object hides a node, poses one or gives one an id.
inline Submeshes submeshes_for(const Object& object) {
    return Submeshes{!object.hidden_nodes.empty() || !object.node_ids.empty() || !object.nodes.empty()};
}

/// For each node of the model, whether Object::hidden_nodes or Object::nodes hides it or an ancestor. It is
/// empty if they hide nothing. Throws Error for a node that the model lacks.
std::vector<bool> hidden_flags(const Object& object);

}  // namespace tessera
#pragma GCC visibility pop
