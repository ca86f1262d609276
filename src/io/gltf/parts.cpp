#include "io/gltf/parts.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "io/gltf/materials.hpp"
#include "io/gltf/primitives.hpp"
#include "io/parallel.hpp"

namespace tessera::gltf {
namespace {

struct GeometryJob {
    std::size_t mesh;
    const tinygltf::Primitive* primitive;
    UvSets uv_sets;
};

struct PlannedPart {
    std::size_t mesh;
    std::size_t geometry;
    std::size_t material;
};

/// What has to be read, with nothing in it twice.
class PartPlan {
public:
    void add_mesh(const Document& document, std::size_t mesh, LoadContext& context) {
        for (const tinygltf::Primitive& primitive : document.json.meshes[mesh].primitives) {
            const auto [material, is_new] = material_of_.try_emplace(primitive.material, materials.size());
            if (is_new) materials.push_back(plan_material(document, primitive.material, context));
            parts.push_back({mesh, add_geometry({mesh, &primitive, materials[material->second].uv_sets}),
                             material->second});
        }
    }

    std::vector<MaterialPlan> materials;
    std::vector<GeometryJob> geometry;
    std::vector<PlannedPart> parts;

private:
    /// glTF has to repeat a primitive to give it another material. Those that do not deform share one Mesh.
    std::size_t add_geometry(const GeometryJob& job) {
        const tinygltf::Primitive& primitive = *job.primitive;
        if (primitive.targets.empty() && !primitive.attributes.contains("JOINTS_0")) {
            const int draco_view =
                Extension(primitive.extensions, "KHR_draco_mesh_compression")["bufferView"].integer_or(-1);
            const auto [entry, is_new] = geometry_of_.try_emplace(
                {primitive.indices, primitive.mode, draco_view, job.uv_sets, primitive.attributes},
                geometry.size());
            if (!is_new) return entry->second;
        }
        geometry.push_back(job);
        return geometry.size() - 1;
    }

    std::map<int, std::size_t> material_of_;
    std::map<std::tuple<int, int, int, UvSets, std::map<std::string, int>>, std::size_t> geometry_of_;
};

PartPlan plan_parts(const Document& document, const Hierarchy& hierarchy, LoadContext& context) {
    PartPlan plan;
    plan.materials.reserve(document.json.materials.size() + 1);
    std::vector<bool> planned(document.json.meshes.size());
    for (const HierarchyEntry& entry : hierarchy.nodes) {
        const int mesh = document.json.nodes[entry.source].mesh;
        if (!entry.shown || mesh < 0 || planned[mesh]) continue;
        planned[mesh] = true;
        plan.add_mesh(document, mesh, context);
    }
    return plan;
}

/// Going by the counts that accessors claim, so that a file which asks for too much is refused at once.
void foresee_geometry(const std::vector<GeometryJob>& jobs, const tinygltf::Model& json,
                      const Budget& budget) {
    std::uint64_t bytes = 0;
    for (const GeometryJob& job : jobs) {
        const tinygltf::Primitive& primitive = *job.primitive;
        const auto positions = primitive.attributes.find("POSITION");
        if (positions == primitive.attributes.end()) continue;
        const std::size_t vertices = json.accessors[positions->second].count;
        const std::size_t corners =
            primitive.indices < 0 ? vertices : json.accessors[primitive.indices].count;
        std::size_t arrays = primitive.attributes.size();
        for (const auto& target : primitive.targets) arrays += target.size();
        bytes += corners * sizeof(std::uint32_t) + std::min(vertices, corners) * arrays * sizeof(glm::vec3);
        budget.foresee(bytes);
    }
}

}  // namespace

PartsOfMesh read_parts(const Document& document, const Hierarchy& hierarchy, Accessors& accessors,
                       LoadContext& context, Model& model) {
    PartPlan plan = plan_parts(document, hierarchy, context);
    foresee_geometry(plan.geometry, document.json, accessors.budget());
    std::vector<std::optional<Part>> geometry(plan.geometry.size());
    std::atomic<std::size_t> jobs_done = 0;
    run_jobs(geometry.size() + 1, [&](std::size_t index) {
        if (index == 0) {
            model.materials =
                finish_materials(std::move(plan.materials), document, accessors.buffers(), context);
        } else {
            const GeometryJob& job = plan.geometry[index - 1];
            geometry[index - 1] = within("mesh", job.mesh, [&] {
                return read_primitive(*job.primitive, job.uv_sets, document, accessors, context);
            });
        }
        context.progress(float(++jobs_done) / float(geometry.size() + 2));
    });

    PartsOfMesh parts_of_mesh(document.json.meshes.size());
    for (const PlannedPart& planned : plan.parts) {
        std::optional<Part>& part = geometry[planned.geometry];
        if (!part) continue;
        parts_of_mesh[planned.mesh].push_back(model.parts.size());
        model.parts.push_back({part->mesh, planned.material, std::exchange(part->morph_targets, {}),
                               std::exchange(part->joint_weights, {})});
    }
    return parts_of_mesh;
}

}  // namespace tessera::gltf
