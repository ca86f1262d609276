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
    Value primitive;
    UvSets uv_sets;
};

/// The indices, the mode, any Draco data, the sets of UVs, and each attribute's accessor.
using GeometryKey = std::tuple<int, int, int, UvSets, std::vector<std::pair<std::string_view, int>>>;

GeometryKey key_of(const GeometryJob& job) {
    std::vector<std::pair<std::string_view, int>> attributes;
    for (const auto& [name, accessor] : job.primitive["attributes"].members())
        attributes.emplace_back(name, accessor.index());
    return {job.primitive["indices"].index(), int(mode_of(job.primitive)),
            job.primitive.extension("KHR_draco_mesh_compression")["bufferView"].index(), job.uv_sets,
            std::move(attributes)};
}

struct PlannedPart {
    std::size_t mesh;
    std::size_t geometry;
    std::size_t material;
};

/// What has to be read, with nothing in it twice.
class PartPlan {
public:
    void add_mesh(const Document& document, std::size_t mesh, LoadContext& context) {
        for (const Value primitive : document["meshes"][mesh]["primitives"].items()) {
            const int source = primitive["material"].index();
            const auto [material, is_new] = material_of_.try_emplace(source, materials.size());
            if (is_new) materials.push_back(plan_material(document, source, context));
            parts.push_back({mesh, add_geometry({mesh, primitive, materials[material->second].uv_sets}),
                             material->second});
        }
    }

    std::vector<MaterialPlan> materials;
    std::vector<GeometryJob> geometry;
    std::vector<PlannedPart> parts;

private:
    /// glTF has to repeat a primitive to give it another material. Those that do not deform share one Mesh.
    std::size_t add_geometry(const GeometryJob& job) {
        const Value primitive = job.primitive;
        if (primitive["targets"].size() == 0 && !primitive["attributes"]["JOINTS_0"]) {
            const auto [entry, is_new] = geometry_of_.try_emplace(key_of(job), geometry.size());
            if (!is_new) return entry->second;
        }
        geometry.push_back(job);
        return geometry.size() - 1;
    }

    std::map<int, std::size_t> material_of_;
    std::map<GeometryKey, std::size_t> geometry_of_;
};

PartPlan plan_parts(const Document& document, const Hierarchy& hierarchy, LoadContext& context) {
    PartPlan plan;
    plan.materials.reserve(document["materials"].size() + 1);
    std::vector<bool> planned(document["meshes"].size());
    for (const HierarchyEntry& entry : hierarchy.nodes) {
        const int mesh = document["nodes"][entry.source]["mesh"].index();
        if (!entry.shown || mesh < 0 || planned[mesh]) continue;
        planned[mesh] = true;
        plan.add_mesh(document, mesh, context);
    }
    return plan;
}

/// Going by the counts that accessors claim, so that a file which asks for too much is refused at once.
void foresee_geometry(const std::vector<GeometryJob>& jobs, Value accessors, const Budget& budget) {
    std::uint64_t bytes = 0;
    for (const GeometryJob& job : jobs) {
        const Value primitive = job.primitive;
        const Value attributes = primitive["attributes"];
        if (!attributes["POSITION"]) continue;
        const auto count_in = [&](Value accessor) { return accessors[accessor.index()]["count"].amount(); };
        const std::size_t vertices = count_in(attributes["POSITION"]);
        const std::size_t corners = primitive["indices"] ? count_in(primitive["indices"]) : vertices;
        std::size_t arrays = attributes.size();
        for (const Value target : primitive["targets"].items()) arrays += target.size();
        bytes += corners * sizeof(std::uint32_t) + std::min(vertices, corners) * arrays * sizeof(glm::vec3);
        budget.foresee(bytes);
    }
}

}  // namespace

PartsOfMesh read_parts(const Document& document, const Hierarchy& hierarchy, Accessors& accessors,
                       LoadContext& context, Model& model) {
    PartPlan plan = plan_parts(document, hierarchy, context);
    foresee_geometry(plan.geometry, document["accessors"], accessors.budget());
    std::vector<std::optional<Part>> geometry(plan.geometry.size());
    std::atomic<std::size_t> jobs_done = 0;
    run_jobs(geometry.size() + 1, [&](std::size_t index) {
        if (index == 0) {
            model.materials =
                finish_materials(std::move(plan.materials), document, accessors.buffers(), context);
        } else {
            const GeometryJob& job = plan.geometry[index - 1];
            geometry[index - 1] = within("mesh", job.mesh, [&] {
                return read_primitive(job.primitive, job.uv_sets, document, accessors, context);
            });
        }
        context.progress(float(++jobs_done) / float(geometry.size() + 2));
    });

    PartsOfMesh parts_of_mesh(document["meshes"].size());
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
