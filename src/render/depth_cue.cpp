#include "render/depth_cue.hpp"

#include <algorithm>
#include <cmath>

#include "render/material_draws.hpp"
#include "render/short_list.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr std::size_t most_cloud_samples = 512;
using CloudSamples = ShortList<glm::vec3, most_cloud_samples>;

std::size_t bare_point_count(const StagedBatch& batch) {
    return is_bare_point_cloud(batch) ? batch.mesh->primitive_count() * batch.placements.size() : 0;
}

/// Points at even steps through all the clouds, in view space.
CloudSamples sample_clouds(const Stage& stage, const View& view, std::size_t total) {
    const std::size_t step = total / most_cloud_samples + 1;
    CloudSamples samples;
    std::size_t next = 0;
    for (const StagedBatch& batch : stage.batches()) {
        const std::size_t count = bare_point_count(batch);
        for (; next < count; next += step) {
            const Mesh& mesh = *batch.mesh;
            const glm::vec4 own(mesh.positions()[mesh.indices()[next % mesh.primitive_count()]], 1);
            const glm::vec3 seen =
                view.world_to_view * (batch.placements[next / mesh.primitive_count()].transform * own);
            if (is_finite_point(seen)) samples.push_back(seen);
        }
        next -= count;
    }
    return samples;
}

/// The box around all but the outermost few on each side, so that stray points do not count.
Bounds core_of(CloudSamples samples) {
    const std::size_t strays = samples.size() / 50;
    Bounds core;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::sort(samples, {}, [axis](const glm::vec3& point) { return point[axis]; });
        core.min[axis] = samples[strays][axis];
        core.max[axis] = samples[samples.size() - 1 - strays][axis];
    }
    return core;
}

}  // namespace

glm::vec4 fit_depth_cue(const Stage& stage, const View& view) {
    std::size_t total = 0;
    for (const StagedBatch& batch : stage.batches()) total += bare_point_count(batch);
    if (total == 0) return glm::vec4(0);
    const CloudSamples samples = sample_clouds(stage, view, total);
    if (samples.empty()) return glm::vec4(0);

    const Bounds core = core_of(samples);
    // A flat cloud that faces the camera would otherwise show its noise at full contrast.
    const float range = std::max({core.size().z, core.size().x / 4, core.size().y / 4});
    if (!std::isnormal(range)) return glm::vec4(0);
    // The camera looks along -Z.
    return glm::vec4(0, 0, -1, core.max.z) / range * view.world_to_view;
}

}  // namespace tessera::detail::inline TESSERA_ISA
