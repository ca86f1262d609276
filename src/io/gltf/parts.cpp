#include "io/gltf/parts.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "io/checks.hpp"
#include "io/gltf/materials.hpp"
#include "io/gltf/primitives.hpp"
#include "io/gltf/variants.hpp"
#include "io/parallel.hpp"
#include "io/text.hpp"
#include "scene/tangent_direction.hpp"

namespace tessera::gltf {
namespace {

struct GeometryJob {
    std::size_t mesh;
    Value primitive;
    PrimitiveNeeds needs;
};

/// The indices, the mode, any Draco data, the sets of UVs, and each attribute's accessor.
using GeometryKey = std::tuple<int, int, int, UvSets, std::vector<std::pair<std::string_view, int>>>;

GeometryKey key_of(const GeometryJob& job) {
    std::vector<std::pair<std::string_view, int>> attributes;
    for (const auto& [name, accessor] : job.primitive["attributes"].members())
        attributes.emplace_back(name, accessor.index());
    return {job.primitive["indices"].index(), int(mode_of(job.primitive)),
            job.primitive.extension("KHR_draco_mesh_compression")["bufferView"].index(), job.needs.uv_sets,
            std::move(attributes)};
}

/// glTF has no place for the names, so exporters agree on this one.
void name_morph_targets(Value mesh, Part& part) {
    for (std::size_t i = 0; i < part.morph_targets.size(); ++i)
        part.morph_targets[i].name = bounded_name(mesh["extras"]["targetNames"][i].text_or(""));
}

struct PlannedPart {
    std::size_t mesh;
    std::size_t geometry;
    std::size_t material;
    /// From an index into the variants to one into the planned materials.
    std::map<std::size_t, std::size_t> variant_materials;
};

/// The way that the material's maps want tangents to run, if they want any.
std::optional<TangentDirection> wanted_tangents(const MaterialPlan& plan) {
    const auto has = [&](const MapMember& map) {
        return std::ranges::count(plan.wanted, map, &MaterialPlan::WantedMap::map) > 0;
    };
    if (has(&Material::normal_map)) return tangent_direction(plan.material.normal_map);
    if (plan.layers.anisotropy != 0) return tangent_direction(plan.layers.anisotropy_map);
    if (has(&Pbr::clearcoat_normal_map)) return tangent_direction(plan.layers.clearcoat_normal_map);
    return std::nullopt;
}

/// The UV sets of a mesh that several materials draw.
class SharedUvSets {
public:
    /// False if the material wants another set in a place that is taken.
    bool add(MaterialPlan& plan) {
        bool agrees = true;
        for (const MaterialPlan::WantedMap& wanted : plan.wanted) {
            const int place = plan.map(wanted.map).uv_set;
            if (!std::exchange(is_taken_[place], true)) sets_[place] = plan.uv_sets[place];
            agrees = agrees && sets_[place] == plan.uv_sets[place];
        }
        return agrees;
    }

    [[nodiscard]] UvSets sets() const { return sets_; }

private:
    UvSets sets_{0, 1};
    std::array<bool, 2> is_taken_{};
};

/// What has to be read, with nothing in it twice.
class PartPlan {
public:
    PartPlan(const Document& document, LoadContext& context) : document_(document), context_(context) {}

    void add_mesh(std::size_t mesh) {
        for (const Value primitive : document_["meshes"][mesh]["primitives"].items()) {
            PlannedPart part{.mesh = mesh, .material = add_material(primitive["material"].index(), false)};
            for (const auto& [variant, source] : variant_materials(primitive))
                part.variant_materials.emplace(variant, add_material(source, true));
            part.geometry = add_geometry({mesh, primitive, needs_of(part)});
            parts.push_back(std::move(part));
        }
    }

    std::vector<MaterialPlan> materials;
    MaterialPlaces material_places;
    std::vector<GeometryJob> geometry;
    std::vector<PlannedPart> parts;

private:
    std::size_t add_material(int source, bool is_variant_only) {
        const auto [place, is_new] = material_places.try_emplace(source, materials.size());
        if (is_new) materials.push_back(plan_material(document_, source, context_));
        if (is_new || !is_variant_only) materials[place->second].is_variant_only = is_variant_only;
        return place->second;
    }

    PrimitiveNeeds needs_of(const PlannedPart& part) {
        SharedUvSets uv_sets;
        uv_sets.add(materials[part.material]);
        std::optional<TangentDirection> tangents = wanted_tangents(materials[part.material]);
        for (const auto& [variant, material] : part.variant_materials) {
            MaterialPlan& plan = materials[material];
            if (!tangents) tangents = wanted_tangents(plan);
            if (uv_sets.add(plan)) continue;
            context_.warn(
                "material " + in_quotes(plan.material.name) +
                " of a variant reads other texture coordinates than the mesh holds for its own material");
        }
        return {uv_sets.sets(), tangents};
    }

    /// glTF has to repeat a primitive to give it another material. Those that do not deform share one Mesh.
    std::size_t add_geometry(const GeometryJob& job) {
        const Value primitive = job.primitive;
        if (primitive["targets"].size() == 0 && !primitive["attributes"]["JOINTS_0"]) {
            const auto [entry, is_new] = geometry_of_.try_emplace(key_of(job), geometry.size());
            if (!is_new) {
                std::optional<TangentDirection>& tangents = geometry[entry->second].needs.tangents;
                if (!tangents) tangents = job.needs.tangents;
                return entry->second;
            }
        }
        geometry.push_back(job);
        return geometry.size() - 1;
    }

    const Document& document_;
    LoadContext& context_;
    std::map<GeometryKey, std::size_t> geometry_of_;
};

PartPlan plan_parts(const Document& document, const Hierarchy& hierarchy, LoadContext& context) {
    PartPlan plan(document, context);
    plan.materials.reserve(document["materials"].size() + 1);
    std::vector<bool> planned(document["meshes"].size());
    for (const HierarchyEntry& entry : hierarchy.nodes) {
        const int mesh = document["nodes"][entry.source]["mesh"].index();
        if (!entry.shown || mesh < 0 || planned[mesh]) continue;
        planned[mesh] = true;
        plan.add_mesh(mesh);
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

PartPlaces read_parts(const Document& document, const Hierarchy& hierarchy, Accessors& accessors,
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
                return read_primitive(job.primitive, job.needs, document, accessors, context);
            });
        }
        context.progress(float(++jobs_done) / float(geometry.size() + 2));
    });

    model.variants = name_variants(document);
    PartsOfMesh parts_of_mesh(document["meshes"].size());
    for (const PlannedPart& planned : plan.parts) {
        std::optional<Part>& part = geometry[planned.geometry];
        if (!part) continue;
        parts_of_mesh[planned.mesh].push_back(model.parts.size());
        for (const auto& [variant, material] : planned.variant_materials)
            model.variants[variant].materials.emplace(model.parts.size(), material);
        model.parts.push_back({.mesh = part->mesh,
                               .material = planned.material,
                               .morph_targets = std::exchange(part->morph_targets, {}),
                               .joint_weights = std::exchange(part->joint_weights, {}),
                               .generated_tangents = part->generated_tangents});
        name_morph_targets(document["meshes"][planned.mesh], model.parts.back());
    }
    return {std::move(parts_of_mesh), std::move(plan.material_places)};
}

}  // namespace tessera::gltf
