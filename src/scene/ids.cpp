#include <algorithm>
#include <map>
#include <string_view>

#include <tessera/error.hpp>
#include <tessera/scene/ids.hpp>

#include "out_of_memory.hpp"

namespace tessera {

std::optional<std::uint32_t> node_id(const Object& object, std::size_t node) {
    if (object.node_ids.empty()) return {};
    for (std::optional<std::size_t> at = node; at; at = object.model->nodes[*at].parent) {
        if (const auto found = object.node_ids.find(object.model->nodes[*at].name);
            found != object.node_ids.end())
            return found->second;
    }
    return {};
}

std::vector<bool> hidden_flags(const Object& object) {
    const auto hides = [](const NodePoses::value_type& entry) { return !entry.second.visible; };
    if (object.hidden_nodes.empty() && std::ranges::none_of(object.nodes, hides)) return {};
    const std::vector<Node>& nodes = object.model->nodes;
    std::vector<bool> hidden(nodes.size());
    for (const std::uint32_t node : object.hidden_nodes) {
        if (node >= nodes.size())
            throw Error("node " + std::to_string(node) + " is hidden, but the model lacks it");
        hidden[node] = true;
    }
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        const auto posed = object.nodes.find(nodes[node].name);
        if (posed != object.nodes.end() && hides(*posed)) hidden[node] = true;
        if (nodes[node].parent && hidden[*nodes[node].parent]) hidden[node] = true;
    }
    return hidden;
}

std::vector<IdEntry> id_table(const Scene& scene) try {
    std::vector<IdEntry> table;
    std::uint32_t first_id = 1;
    for (std::size_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        std::vector<IdEntry> named_nodes;
        std::multimap<std::string_view, std::size_t> nodes_by_name;
        if (object.model && !object.node_ids.empty()) {
            for (const Node& node : object.model->nodes)
                nodes_by_name.emplace(node.name, nodes_by_name.size());
        }
        for (const auto& [name, id] : object.node_ids) {
            const auto [first, end] = nodes_by_name.equal_range(name);
            if (first == end) throw Error("an id is given to the node '" + name + "', which the model lacks");
            for (auto named = first; named != end; ++named)
                named_nodes.push_back({id, index, 0, named->second});
        }
        for (std::size_t instance = 0; instance < instance_count(object); ++instance) {
            table.push_back({instance_id(object, instance, first_id), index, instance});
            for (IdEntry entry : named_nodes) {
                entry.instance = instance;
                table.push_back(entry);
            }
        }
        first_id += std::uint32_t(instance_count(object));
    }
    return table;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
