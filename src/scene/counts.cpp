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

SceneCounts count_model(const Object& object) {
    SceneCounts counts;
    std::set<std::size_t> materials;
    NodePoses revealed = object.nodes;
    std::erase_if(revealed, [](const auto& named) { return !named.second.reveals; });
    Pose pose;
    pose_model_recentred(*object.model, {}, 0, pose, revealed, sections_for(object), object.variant);
    const std::vector<bool> hidden = hidden_flags(object);
    const Mesh* previous = nullptr;
    for (const PosedPart& part : pose.parts) {
        if (!hidden.empty() && hidden[part.node]) continue;
        const Topology topology = part.mesh->topology();
        std::uint64_t& primitives = topology == Topology::triangles ? counts.triangles
                                    : topology == Topology::lines   ? counts.lines
                                                                    : counts.points;
        primitives += part.mesh->primitive_count();
        // The sections of a mesh share its vertices.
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
    counts.materials = materials.size();
    return counts;
}

}  // namespace

std::vector<std::pair<std::string_view, std::uint64_t>> SceneCounts::by_name() const {
    return {{"objects", objects}, {"instances", instances}, {"triangles", triangles}, {"lines", lines},
            {"points", points},   {"vertices", vertices},   {"materials", materials}};
}

SceneCounts count_scene(const Scene& scene) try {
    SceneCounts total;
    std::map<std::tuple<const Model*, std::vector<std::uint32_t>, std::string_view>, SceneCounts> by_model;
    for (const Object& object : scene.objects) {
        if (!object.visible || !object.model) continue;
        const auto [entry, is_new] =
            by_model.try_emplace({object.model.get(), object.hidden_nodes, object.variant});
        SceneCounts& model = entry->second;
        if (is_new) {
            model = count_model(object);
            total.materials += model.materials;
        }
        const std::uint64_t copies =
            object.instances ? std::ranges::count(*object.instances, true, &ObjectInstance::visible) : 1;
        total.objects += 1;
        total.instances += copies;
        total.triangles += copies * model.triangles;
        total.lines += copies * model.lines;
        total.points += copies * model.points;
        total.vertices += copies * model.vertices;
    }
    return total;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
