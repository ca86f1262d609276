#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/geometry/bvh.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/simd/portable_math.hpp>

#include "loops.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Evenly spread on a disc and lifted to the hemisphere around +Z, which weights them by the cosine,
/// as a matte surface weights light.
std::vector<glm::vec3> hemisphere_rays(int count) {
    std::vector<glm::vec3> rays(count);
    for (int i = 0; i < count; ++i) {
        const float area = (float(i) + 0.5f) / float(count);
        rays[i] = {std::sqrt(area) * portable::golden_direction(i), std::sqrt(1 - area)};
    }
    return rays;
}

glm::mat3 frame_around(const glm::vec3& normal) {
    const glm::vec3 other = std::abs(normal.y) < 0.9f ? glm::vec3(0, 1, 0) : glm::vec3(1, 0, 0);
    const glm::vec3 tangent = glm::normalize(glm::cross(other, normal));
    return {tangent, glm::cross(normal, tangent), normal};
}

/// Each vertex, moved a little into one of its triangles: the foot of a wall lies exactly in the floor.
std::vector<glm::vec3> ray_origins(const Mesh& mesh) {
    const auto positions = mesh.positions();
    std::vector<glm::vec3> origins(positions.begin(), positions.end());
    for (std::size_t first = 0; first < mesh.indices().size(); first += 3) {
        const auto corners = mesh.indices().subspan(first, 3);
        const glm::vec3 center =
            (positions[corners[0]] + positions[corners[1]] + positions[corners[2]]) / 3.0f;
        for (const std::uint32_t corner : corners)
            origins[corner] = glm::mix(positions[corner], center, 0.002f);
    }
    return origins;
}

/// All solid triangles as one mesh, in the world.
Mesh all_occluders(const Stage& stage) {
    const auto occludes = [](const StagedBatch& batch) {
        return batch.mesh->topology() == Topology::triangles && batch.material->alpha != AlphaMode::blend &&
               batch.needs.transmits == Transmits::nothing;
    };
    std::size_t count = 0;
    for (const StagedBatch& batch : stage.batches())
        count += occludes(batch) ? batch.placements.size() * batch.mesh->primitive_count() : 0;
    if (count > max_occluding_triangles) {
        throw Error(ErrorKind::limit,
                    "the scene has " + std::to_string(count) + " triangles, past the limit of " +
                        std::to_string(max_occluding_triangles) + " for baked ambient occlusion");
    }
    MeshData all;
    for (const StagedBatch& batch : stage.batches()) {
        if (!occludes(batch)) continue;
        for (const Placement& placement : batch.placements) {
            const auto first = std::uint32_t(all.positions.size());
            // A submesh shares the vertices of its whole mesh, so only the stretch that it uses is copied.
            const auto [lowest, highest] = std::ranges::minmax(batch.mesh->indices());
            for (const std::uint32_t index : batch.mesh->indices())
                all.indices.push_back(first + index - lowest);
            for (const glm::vec3& p : batch.mesh->positions().subspan(lowest, highest + 1 - lowest))
                all.positions.emplace_back(placement.transform * glm::vec4(p, 1));
        }
    }
    return Mesh(std::move(all), MeshUse::one_frame);
}

/// How an object draws one part of its model.
struct PartUse {
    /// In its pose, and at the first of its places.
    const Mesh* mesh = nullptr;
    glm::mat4 transform{1};
    std::size_t count = 0;
};

/// By object, and by the address of a mesh's indices, which a posed mesh or a submesh shares with its part.
using PartUses = std::map<std::pair<std::size_t, const void*>, PartUse>;

PartUses uses_of_parts(const Stage& stage) {
    PartUses uses;
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.mesh->topology() != Topology::triangles || batch.placements.empty()) continue;
        const Placement& first = batch.placements[0];
        const PartUses::key_type key(first.object,
                                     batch.mesh->indices().data() - 3 * batch.mesh->first_primitive());
        PartUse& use = uses.try_emplace(key, PartUse{batch.mesh, first.transform}).first->second;
        if (use.mesh->first_primitive() == batch.mesh->first_primitive())
            use.count += batch.placements.size();
    }
    return uses;
}

class OcclusionBaker {
public:
    OcclusionBaker(const Stage& stage, const BakedAo& settings)
        : stage_(stage),
          rays_(hemisphere_rays(settings.rays)),
          distance_(settings.distance ? *settings.distance : subject_size(stage) / 4) {}

    std::vector<BakedOcclusion> bake(const PartUse& use) {
        if (use.count > 1) return cast(use, Bvh(*use.mesh), glm::inverse(use.transform));
        if (!whole_scene_) whole_scene_.emplace(all_occluders(stage_));
        return cast(use, *whole_scene_, glm::mat4(1));
    }

private:
    [[nodiscard]] std::vector<BakedOcclusion> cast(const PartUse& use, const Bvh& occluders,
                                                   const glm::mat4& world_to_occluders) const {
        const std::vector<glm::vec3> origins = ray_origins(*use.mesh);
        const glm::dmat3 normal_to_world = glm::transpose(glm::inverse(glm::dmat3(use.transform)));
        std::vector<BakedOcclusion> values(origins.size());
        loops::parallel_for(std::size_t{0}, values.size(), [&](std::size_t vertex) {
            const glm::vec3 normal =
                glm::normalize(normal_to_world * glm::dvec3(use.mesh->normals()[vertex]));
            const glm::vec3 surface = use.transform * glm::vec4(origins[vertex], 1);
            // Far enough to clear the surface's own rounding errors.
            const glm::vec3 origin = surface + normal * (1e-4f * distance_ + 1e-6f * glm::length(surface));
            const glm::mat3 frame = frame_around(normal);
            const auto open = std::ranges::count_if(rays_, [&](const glm::vec3& ray) {
                return !occluders.any_hit(
                    Ray{origin, frame * ray, 0, distance_}.transformed(world_to_occluders));
            });
            values[vertex].visibility = float(open) / float(rays_.size());
        });
        return values;
    }

    const Stage& stage_;
    std::vector<glm::vec3> rays_;
    float distance_;
    std::optional<Bvh> whole_scene_;
};

void undo_baking(Object& object) {
    const auto is_baked = [](const Part& part) { return !part.mesh.attribute<BakedOcclusion>().empty(); };
    if (!object.model || (!object.model->baked_ao && std::ranges::none_of(object.model->parts, is_baked)))
        return;
    const auto model = std::make_shared<Model>(*object.model);
    for (Part& part : model->parts)
        part.mesh.set_attribute(std::vector<BakedOcclusion>(part.mesh.vertex_count()));
    model->baked_ao.reset();
    object.model = model;
}

/// Occlusion is kept at vertices, and each facet needs its own.
void split_facets(Object& object) {
    const auto is_faceted = [](const Part& part) { return part.mesh.is_faceted(); };
    if (!object.model || std::ranges::none_of(object.model->parts, is_faceted)) return;
    const auto model = std::make_shared<Model>(*object.model);
    for (Part& part : model->parts) part.mesh = Mesh(part.mesh.unfaceted());
    object.model = model;
}

}  // namespace

bool is_baked_as_asked(const Scene& scene) {
    return std::ranges::all_of(scene.objects, [&](const Object& object) {
        return !object.model || object.model->baked_ao == scene.baked_ao;
    });
}

void bake_occlusion(Scene& scene) try {
    if (!scene.baked_ao) {
        std::ranges::for_each(scene.objects, undo_baking);
        return;
    }
    const BakedAo& settings = *scene.baked_ao;
    check_fields(settings, "baked ambient occlusion");
    std::ranges::for_each(scene.objects, split_facets);
    // A section changes what is shown, and not what is baked.
    Scene whole_scene = scene;
    whole_scene.section.reset();
    const Stage stage(whole_scene);
    const PartUses uses = uses_of_parts(stage);
    OcclusionBaker baker(stage, settings);
    // The stage points into the old models, so they stay until all are baked.
    std::vector<std::shared_ptr<Model>> models;
    for (std::size_t object = 0; object < scene.objects.size(); ++object) {
        for (Part& part : models.emplace_back(std::make_shared<Model>(*scene.objects[object].model))->parts) {
            const auto use = uses.find({object, part.mesh.indices().data()});
            if (use == uses.end()) continue;
            PartUse whole = use->second;
            if (whole.mesh->primitive_count() < part.mesh.primitive_count()) whole.mesh = &part.mesh;
            part.mesh.set_attribute(baker.bake(whole));
        }
        models.back()->baked_ao = settings;
    }
    for (std::size_t object = 0; object < models.size(); ++object)
        scene.objects[object].model = models[object];
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
