#include <tessera/geometry/detail/meshlets.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera {
namespace {

void add_point(Bounds& bounds, const glm::mat4& transform, const glm::vec3& point) {
    const glm::vec3 moved = transform * glm::vec4(point, 1);
    if (is_finite_point(moved)) bounds.add(moved);
}

/// Whether the transform only scales and swaps axes, and so takes boxes to boxes.
bool keeps_boxes(const glm::mat4& transform) {
    for (int row = 0; row < 3; ++row) {
        if (int{transform[0][row] != 0} + int{transform[1][row] != 0} + int{transform[2][row] != 0} > 1)
            return false;
    }
    return true;
}

/// Looks only into the meshlets that could push the bounds out.
void add_vertices(Bounds& bounds, const Mesh& mesh, const glm::mat4& transform) {
    const Meshlets& meshlets = mesh.meshlets();
    for (std::size_t index = 0; index < meshlets.layout->meshlets.size(); ++index) {
        if (bounds.contains(meshlets.box_of(index).transformed(transform))) continue;
        const Meshlet& meshlet = meshlets.layout->meshlets[index];
        for (int i = 0; i < meshlet.vertex_count; ++i) {
            add_point(bounds, transform,
                      mesh.positions()[meshlets.layout->vertices[meshlet.first_vertex + i]]);
        }
    }
}

}  // namespace

Bounds Stage::tight_bounds() const {
    Bounds bounds;
    // One vertex of each copy comes close, and lets all but the outermost copies be skipped.
    for (const StagedBatch& batch : batches_) {
        const glm::vec3 vertex = batch.mesh->positions()[batch.mesh->indices()[0]];
        if (!batch.mesh->bounds().contains({vertex, vertex})) continue;
        for (const Placement& placement : batch.placements) add_point(bounds, placement.transform, vertex);
    }
    for (const StagedBatch& batch : batches_) {
        for (const Placement& placement : batch.placements) {
            const Bounds loose = batch.mesh->bounds().transformed(placement.transform);
            if (!loose.is_finite() || bounds.contains(loose)) continue;
            if (keeps_boxes(placement.transform)) {
                bounds.add(loose);
            } else {
                add_vertices(bounds, *batch.mesh, placement.transform);
            }
        }
    }
    return bounds;
}

}  // namespace tessera
