#include "io/imported/imported_model.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "io/checks.hpp"
#include "io/imported/imported_materials.hpp"
#include "io/imported/imported_parts.hpp"
#include "io/imported/scene_checks.hpp"
#include "io/parallel.hpp"

namespace tessera {
namespace {

static_assert(int(ImportedProperty::morph_weights) == int(NodeProperty::morph_weights));

Node node_without_parts(ImportedNode& source) {
    Node node;
    node.name = std::move(source.name);
    if (source.parent != imported_none) node.parent = source.parent;
    node.matrix = source.matrix;
    node.translation = source.translation;
    const glm::vec4& turn = source.rotation;
    node.rotation = glm::normalize(glm::quat(turn.w, turn.x, turn.y, turn.z));
    node.scale = source.scale;
    return node;
}

void add_imported_nodes(ImportedScene& scene, const ImportedParts& built, Model& model) {
    DrawnTotals drawn;
    for (ImportedNode& source : scene.nodes) {
        Node& node = model.nodes.emplace_back(node_without_parts(source));
        for (const std::uint32_t mesh : source.meshes) {
            for (const std::size_t index : built.parts_of_mesh[mesh]) {
                const Part& part = built.parts[index];
                const bool deforms = !part.joint_weights.empty() || !part.morph_targets.empty();
                // A morph target counts as a vertex, since each node has a weight for it.
                drawn.add(1, part.mesh.primitive_count(),
                          deforms ? part.mesh.vertex_count() + part.morph_targets.size() : 0);
                node.parts.push_back(index);
                if (!part.joint_weights.empty()) node.skin = 0;
                node.morph_weights.resize(std::max(node.morph_weights.size(), part.morph_targets.size()));
            }
        }
    }
    if (drawn.empty()) throw Error("holds nothing to draw: it is empty of meshes");
}

void add_imported_clips(ImportedScene& scene, Model& model) {
    for (ImportedClip& source : scene.clips) {
        if (source.channels.empty()) continue;
        Clip& clip = model.clips.emplace_back(Clip{std::move(source.name)});
        for (ImportedChannel& channel : source.channels) {
            clip.channels.push_back({channel.node, NodeProperty(channel.property),
                                     std::make_shared<const Keyframes>(
                                         Keyframes{std::move(channel.times), std::move(channel.values)})});
        }
    }
}

/// A texture usually holds the same colours as the vertices, or these are a game's masks. Either way their
/// product would be wrong. Exporters also write colours that nobody set as black.
void drop_unwanted_colors(ImportedScene& scene) {
    const auto is_black = [](const glm::u8vec4& color) { return glm::u8vec3(color) == glm::u8vec3(0); };
    for (ImportedMesh& mesh : scene.meshes) {
        const bool is_textured =
            !scene.materials[mesh.material].diffuse_map.file.empty() && !mesh.uvs.empty();
        if (is_textured || (!scene.is_faceted && std::ranges::all_of(mesh.colors, is_black)))
            mesh.colors = {};
    }
}

/// Drops the others, so that their textures are neither loaded nor missed.
void keep_used_materials(ImportedScene& scene) {
    std::vector<ImportedMaterial> used;
    std::vector<std::uint32_t> new_index(scene.materials.size(), imported_none);
    for (ImportedMesh& mesh : scene.meshes) {
        if (new_index[mesh.material] == imported_none) {
            new_index[mesh.material] = std::uint32_t(used.size());
            used.push_back(std::move(scene.materials[mesh.material]));
        }
        mesh.material = new_index[mesh.material];
        // Without a colour of its own, a material shows the vertices' as they are.
        ImportedMaterial& material = used[mesh.material];
        if (!mesh.colors.empty() && !material.diffuse) material.diffuse = glm::vec3(1);
    }
    scene.materials = std::move(used);
}

}  // namespace

Model build_imported_model(ImportedScene scene, LoadContext& context) {
    check_imported_scene(scene);
    drop_unwanted_colors(scene);
    keep_used_materials(scene);
    context.progress(0.5f);

    Model model;
    ImportedParts built;
    run_both([&] { built = build_imported_parts(scene, context); },
             [&] { model.materials = make_imported_materials(scene, context); });
    add_imported_nodes(scene, built, model);
    add_imported_clips(scene, model);
    model.parts = std::move(built.parts);
    if (!built.skin.joints.empty()) model.skins.push_back(std::move(built.skin));
    return model;
}

}  // namespace tessera
