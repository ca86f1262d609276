#include "io/gltf/hierarchy.hpp"

#include <algorithm>
#include <string>

namespace tessera::gltf {
namespace {

/// For each node, its children.
using ChildLists = std::vector<std::vector<int>>;

ChildLists list_children(Value nodes) {
    ChildLists children(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const Value child : nodes[node]["children"].items()) children[node].push_back(child.index());
    }
    return children;
}

/// Peels off nodes whose parents are all gone (Kahn's algorithm). Only a cycle can stop that.
void refuse_cycles(const ChildLists& nodes) {
    std::vector<std::size_t> parents_left(nodes.size());
    for (const std::vector<int>& children : nodes) {
        for (const int child : children) ++parents_left[child];
    }
    std::vector<std::size_t> peeled;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (parents_left[node] == 0) peeled.push_back(node);
    }
    for (std::size_t next = 0; next < peeled.size(); ++next) {
        for (const int child : nodes[peeled[next]]) {
            if (--parents_left[child] == 0) peeled.push_back(child);
        }
    }
    if (peeled.size() == nodes.size()) return;
    const auto stuck =
        std::find_if(parents_left.begin(), parents_left.end(), [](std::size_t left) { return left > 0; });
    throw Error("the node hierarchy has a cycle, at or above node " +
                std::to_string(stuck - parents_left.begin()));
}

std::vector<std::optional<std::size_t>> find_parents(const ChildLists& nodes) {
    std::vector<std::optional<std::size_t>> parents(nodes.size());
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        for (const int child : nodes[node]) {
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

Hierarchy order_nodes(const Document& document) {
    const ChildLists children = list_children(document["nodes"]);
    refuse_cycles(children);
    const std::vector<std::optional<std::size_t>> parents = find_parents(children);
    const std::size_t count = children.size();
    const std::size_t unplaced = count;

    const Value scene = document["scenes"][document["scene"].amount()];
    std::vector<bool> listed(count, !scene);
    std::vector<std::size_t> roots;
    for (const Value item : scene["nodes"].items()) {
        listed[item.index()] = true;
        if (!parents[item.index()]) roots.push_back(item.index());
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
        pending.insert(pending.end(), children[node].rbegin(), children[node].rend());
    }
    return hierarchy;
}

}  // namespace tessera::gltf
