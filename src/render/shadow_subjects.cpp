#include "render/shadow_subjects.hpp"

#include <tessera/geometry/detail/meshlets.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Collects boxes that are shorter than a limit. In most scenes a few of them already span more than that,
/// which ends the search.
struct SmallThings {
    float limit;
    Bounds box;

    /// Returns whether it was small.
    bool offer(const Bounds& thing) {
        const bool is_small = thing.is_finite() && longest_side(thing) < limit;
        if (is_small) box.add(thing);
        return is_small;
    }
    [[nodiscard]] bool are_scattered() const { return longest_side(box) > limit; }
};

void offer_meshes(const Stage& stage, SmallThings& small) {
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.mesh->topology() != Topology::triangles) continue;
        for (const Placement& placement : batch.placements) {
            small.offer(batch.mesh->bounds().transformed(placement.transform));
            if (small.are_scattered()) return;
        }
    }
}

void offer_triangles(const Mesh& mesh, const glm::mat4& transform, SmallThings& small) {
    const Meshlets& meshlets = mesh.meshlets();
    const MeshletLayout& layout = *meshlets.layout;
    for (std::size_t i = 0; i < layout.meshlets.size() && !small.are_scattered(); ++i) {
        if (small.offer(meshlets.box_of(i).transformed(transform))) continue;
        const Meshlet& meshlet = layout.meshlets[i];
        for (int k = 0; k < meshlet.primitive_count; ++k) {
            const std::size_t triangle = layout.primitive_at(meshlet.first_primitive + k);
            Bounds box;
            for (const std::uint32_t vertex : mesh.indices().subspan(3 * triangle, 3))
                box.add(mesh.positions()[vertex]);
            if (box.min != box.max) small.offer(box.transformed(transform));
        }
    }
}

}  // namespace

ShadowSubjects find_shadow_subjects(const Stage& stage) {
    ShadowSubjects subjects;
    for (Bounds setting = stage.bounds(); subjects.size() < max_shadow_subjects;) {
        ShadowSubject subject{.enclosing_size = longest_side(setting)};
        SmallThings small{subject.size_limit()};
        offer_meshes(stage, small);
        if (small.box.empty() && subjects.empty()) {
            // The floor and the subject may be one mesh.
            for (const StagedBatch& batch : stage.batches()) {
                if (batch.mesh->topology() == Topology::triangles && batch.placements.size() == 1)
                    offer_triangles(*batch.mesh, batch.placements[0].transform, small);
            }
        }
        if (small.box.empty() || small.are_scattered() || small.box.min == small.box.max) break;
        setting = subject.box = small.box;
        subjects.push_back(subject);
    }
    return subjects;
}

}  // namespace tessera::detail::inline TESSERA_ISA
