#include "io/gltf/hierarchy.hpp"

#include <algorithm>
#include <string>

namespace tessera::gltf {
namespace {

/// Peels off nodes whose parents are all gone (Kahn's algorithm). Only a cycle can stop that.
void refuse_cycles(const std::vector<tinygltf::Node>& nodes) {
    std::vector<std::size_t> parents_left(nodes.size());
    for (const tinygltf::Node& node : nodes) {
        for (const int child : node.children) ++parents_left[child];
    }
    std::vector<std::size_t> peeled;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (parents_left[node] == 0) peeled.push_back(node);
    }
    for (std::size_t next = 0; next < peeled.size(); ++next) {
        for (const int child : nodes[peeled[next]].children) {
            if (--parents_left[child] == 0) peeled.push_back(child);
        }
    }
    if (peeled.size() == nodes.size()) return;
    const auto stuck =
        std::find_if(parents_left.begin(), parents_left.end(), [](std::size_t left) { return left > 0; });
    throw Error("the node hierarchy has a cycle, at or above node " +
                std::to_string(stuck - parents_left.begin()));
}

std::vector<std::optional<std::size_t>> find_parents(const std::vector<tinygltf::Node>& nodes) {
    std::vector<std::optional<std::size_t>> parents(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const int child : nodes[node].children) {
            if (const std::size_t other = parents[child].value_or(node); other != node) {
                throw Error("node " + std::to_string(child) + " has two parents, nodes " +
                            std::to_string(other) + " and " + std::to_string(node));
            }
            parents[child] = node;
        }
    }
    return parents;
}

}  // namespace

Hierarchy order_nodes(const tinygltf::Model& json) {
    refuse_cycles(json.nodes);
    const std::vector<std::optional<std::size_t>> parents = find_parents(json.nodes);
    const std::size_t count = json.nodes.size();
    const std::size_t unplaced = count;

    std::vector<bool> listed(count, json.scenes.empty());
    std::vector<std::size_t> roots;
    if (!json.scenes.empty()) {
        for (const int node : json.scenes[std::max(json.defaultScene, 0)].nodes) {
            listed[node] = true;
            if (!parents[node]) roots.push_back(node);
        }
    }
    for (std::size_t node = 0; node < count; ++node) {
        if (!parents[node]) roots.push_back(node);
    }

    Hierarchy hierarchy{{}, std::vector<std::size_t>(count, unplaced)};
    std::vector<std::size_t> pending(roots.rbegin(), roots.rend());
    while (!pending.empty()) {
        const std::size_t node = pending.back();
        pending.pop_back();
        if (hierarchy.place_of[node] != unplaced) continue;
        HierarchyEntry entry{node, {}, listed[node]};
        if (const std::optional<std::size_t> parent = parents[node]) {
            entry.parent = hierarchy.place_of[*parent];
            entry.shown = entry.shown || hierarchy.nodes[*entry.parent].shown;
        }
        hierarchy.place_of[node] = hierarchy.nodes.size();
        hierarchy.nodes.push_back(entry);
        pending.insert(pending.end(), json.nodes[node].children.rbegin(), json.nodes[node].children.rend());
    }
    return hierarchy;
}

}  // namespace tessera::gltf
