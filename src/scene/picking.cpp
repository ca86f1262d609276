#include <algorithm>

#include <glm/matrix.hpp>

#include <tessera/scene/picking.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Errs towards yes, so that rounding cannot lose a hit on a flat mesh.
bool may_meet(const Ray& ray, const Bounds& box) {
    const glm::vec3 reach = glm::max(glm::abs(box.min - ray.origin), glm::abs(box.max - ray.origin));
    const float margin = 1e-5f * (reach.x + reach.y + reach.z);
    const glm::vec3 to_min = (box.min - ray.origin - margin) / ray.direction;
    const glm::vec3 to_max = (box.max - ray.origin + margin) / ray.direction;
    const glm::vec3 in = glm::min(to_min, to_max), out = glm::max(to_min, to_max);
    return std::max({ray.min_distance, in.x, in.y, in.z}) <=
           std::min({ray.max_distance, out.x, out.y, out.z});
}

RaySides sides_left_by(Cull cull) {
    return cull == Cull::none ? RaySides::both : cull == Cull::back ? RaySides::front : RaySides::back;
}

}  // namespace

Ray ray_through(const View& view, glm::ivec2 size, glm::vec2 point) {
    const glm::mat4& m = view.view_to_clip;
    const glm::vec2 clip = (point / glm::vec2(size) * 2.0f - 1.0f) * glm::vec2(1, -1),
                    scale(m[0][0], m[1][1]);
    Ray ray{.min_distance = view.distance_at(1.0f), .max_distance = view.distance_at(0.0f)};
    if (view.is_orthographic()) {
        ray.origin = {(clip - glm::vec2(m[3])) / scale, 0};
    } else {
        ray.direction = {(clip + glm::vec2(m[2])) / scale, -1};
    }
    return ray.transformed(glm::inverse(glm::dmat4(view.world_to_view)));
}

std::optional<Pick> RayPicker::pick(Ray ray) try {
    std::optional<Pick> nearest;
    for (const StagedBatch& batch : stage_->batches()) {
        for (const Placement& placement : batch.placements) {
            if (!may_meet(ray, batch.mesh->bounds().transformed(placement.transform))) continue;
            const Bvh& tree = trees_.try_emplace(batch.mesh, *batch.mesh).first->second;
            const Ray in_mesh = ray.transformed(glm::inverse(glm::dmat4(placement.transform)));
            if (const std::optional<RayHit> hit = tree.closest_hit(in_mesh, sides_left_by(batch.cull))) {
                nearest = Pick{&batch, &placement, hit->triangle, stage_->to_world(ray.at(hit->distance))};
                ray.max_distance = hit->distance;
            }
        }
    }
    return nearest;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
