#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <tessera/scene/counts.hpp>
#include <tessera/scene/ids.hpp>
#include <tessera/scene/pose.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// All that decides which of a model's meshes an object shows. Objects that agree in it share one count.
auto shown_by(const Object& object) {
    std::vector<std::tuple<std::string_view, bool, bool>> nodes;
    for (const auto& [name, pose] : object.nodes) {
        if (!pose.visible || pose.reveals) nodes.emplace_back(name, pose.visible, pose.reveals);
    }
    return std::tuple(object.model.get(), object.hidden_nodes, std::string_view(object.variant),
                      std::move(nodes));
}

/// Counts the primitives and vertices of one copy, and adds the indices of the materials that it uses.
SceneCounts count_model(const Object& object, std::set<std::size_t>& materials) {
    SceneCounts counts;
    NodePoses revealed = object.nodes;
    std::erase_if(revealed, [](const auto& named) { return !named.second.reveals; });
    Pose pose;
    pose_model_recentred(*object.model, {}, 0, pose, revealed, submeshes_for(object), object.variant);
    const std::vector<bool> hidden = hidden_flags(object);
    const Mesh* previous = nullptr;
    for (const PosedPart& part : pose.parts) {
        if (!hidden.empty() && hidden[part.node]) continue;
        const Topology topology = part.mesh->topology();
        std::uint64_t& primitives = topology == Topology::triangles ? counts.triangles
                                    : topology == Topology::lines   ? counts.lines
                                                                    : counts.points;
        primitives += part.mesh->primitive_count();
        // The submeshes of a mesh share its vertices.
        const bool is_counted = part.mesh->first_primitive() > 0 && previous != nullptr &&
                                previous->positions().data() == part.mesh->positions().data();
        if (part.mesh->is_faceted()) {
            counts.vertices += part.mesh->indices().size();  // Each corner has a normal of its own.
        } else if (!is_counted) {
            counts.vertices += part.mesh->vertex_count();
            if (part.generated_tangents != nullptr)
                counts.vertices -= part.generated_tangents->added_vertices;
        }
        previous = part.mesh;
        materials.insert(part.material);
    }
    return counts;
}

}  // namespace

std::vector<std::pair<std::string_view, std::uint64_t>> SceneCounts::by_name() const {
    return {{"objects", objects}, {"instances", instances}, {"triangles", triangles}, {"lines", lines},
            {"points", points},   {"vertices", vertices},   {"materials", materials}};
}

SceneCounts count_scene(const Scene& scene) try {
    SceneCounts total;
    std::map<decltype(shown_by({})), SceneCounts> by_model;
    std::map<const Model*, std::set<std::size_t>> materials;
    for (const Object& object : scene.objects) {
        if (!object.visible || !object.model) continue;
        const auto [entry, is_new] = by_model.try_emplace(shown_by(object));
        SceneCounts& model = entry->second;
        if (is_new) model = count_model(object, materials[object.model.get()]);
        const std::uint64_t copies =
            object.instances ? std::ranges::count(*object.instances, true, &ObjectInstance::visible) : 1;
        total.objects += 1;
        total.instances += copies;
        total.triangles += copies * model.triangles;
        total.lines += copies * model.lines;
        total.points += copies * model.points;
        total.vertices += copies * model.vertices;
    }
    for (const auto& [model, used] : materials) total.materials += used.size();
    return total;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
