#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/gltf/document.hpp"

namespace tessera::gltf {

struct HierarchyEntry {
    /// An index into the file's nodes.
    std::size_t source = 0;
    /// An index into Hierarchy::nodes.
    std::optional<std::size_t> parent;
    /// Whether it is in the scene that is drawn. The others are kept because skins may use them.
    bool shown = false;
};

/// A file's nodes in the order that a Model needs.
struct Hierarchy {
    /// Depth first, so parents come before their children.
    std::vector<HierarchyEntry> nodes;
    /// For each of the file's nodes, its index above.
    std::vector<std::size_t> place_of;
};

/// Shows the file's default scene, else its first, else every node.
/// Throws Error for a cycle, or for a node with two parents.
Hierarchy order_nodes(const Document& document);

}  // namespace tessera::gltf
