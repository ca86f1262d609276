#include "hierarchy.hpp"

#include <cstddef>
#include <map>

#include <tessera/error.hpp>

namespace tessera::python {
namespace {

/// Returns the index that the source's first part has in the model.
std::size_t append_parts(const Model& source, Model& model) {
    const std::size_t first_part = model.parts.size();
    for (const Part& part : source.parts) {
        Part& copy = model.parts.emplace_back(part);
        copy.material += model.materials.size();
        // Submeshes only serve to pose a part's groups by name.
        copy.submesh_nodes.clear();
    }
    model.materials.insert(model.materials.end(), source.materials.begin(), source.materials.end());
    return first_part;
}

/// Whether the model is only meshes, as one made from arrays is. A link can then show them itself.
bool needs_no_nodes(const Model& model) {
    if (model.nodes.size() != 1 || model.origin != glm::dvec3(0)) return false;
    const Node& node = model.nodes[0];
    const Node plain;
    return node.matrix == plain.matrix && node.translation == plain.translation &&
           node.rotation == plain.rotation && node.scale == plain.scale && node.visible &&
           node.instances.empty() && node.morph_weights.empty() && !node.skin && !node.light && !node.camera;
}

/// Hangs copies of the source's nodes and skins below the node `link`.
void append_nodes(const Model& source, std::size_t first_part, std::size_t link, Model& model) {
    const std::size_t root = model.nodes.size();
    model.nodes.push_back({.parent = link, .translation = source.origin});
    const std::size_t first_node = root + 1;
    for (const Node& node : source.nodes) {
        Node& copy = model.nodes.emplace_back(node);
        copy.name.clear();
        copy.parent = node.parent ? first_node + *node.parent : root;
        for (std::size_t& part : copy.parts) part += first_part;
        if (copy.skin) *copy.skin += model.skins.size();
    }
    for (const Skin& skin : source.skins) {
        for (Joint& joint : model.skins.emplace_back(skin).joints) joint.node += first_node;
    }
}

}  // namespace

Model join_links(const std::vector<Link>& links) {
    Model model;
    for (const Link& link : links) {
        if (link.node.parent && *link.node.parent >= model.nodes.size())
            throw Error("a node's parent must come before it");
        model.nodes.push_back(link.node);
    }

    std::map<const Model*, std::size_t> first_parts;
    for (std::size_t link = 0; link < links.size(); ++link) {
        const Model* source = links[link].model.get();
        if (source == nullptr) continue;
        if (!first_parts.contains(source)) first_parts[source] = append_parts(*source, model);
        const std::size_t first_part = first_parts[source];
        if (needs_no_nodes(*source)) {
            for (const std::size_t part : source->nodes[0].parts)
                model.nodes[link].parts.push_back(first_part + part);
        } else {
            append_nodes(*source, first_part, link, model);
        }
    }
    return model;
}

}  // namespace tessera::python
