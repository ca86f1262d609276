// The stage's triangles as a photo sees them: every placement has one number, by which rays name their hits.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/material_shader.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct TracedBatch {
    const StagedBatch* staged;
    /// Its material has no occlusion map, since rays find the real thing.
    SurfaceShader<all_varyings> shader;
    BoundModel model;
    /// The number of its first placement.
    std::int32_t first_placement;
    /// Whether a ray may pass through it: a cut-out, a blended surface or glass.
    bool is_see_through;
    bool has_glass;

    [[nodiscard]] const Mesh& mesh() const { return *staged->mesh; }
    [[nodiscard]] const Material& material() const { return *shader.material; }
};

/// It points into the stage.
class TracedBatches {
public:
    /// Loads every texture whole, since rays go everywhere.
    explicit TracedBatches(const Stage& stage);

    [[nodiscard]] std::span<const TracedBatch> all() const { return batches_; }
    [[nodiscard]] std::size_t placement_count() const { return batch_indices_.size(); }
    [[nodiscard]] std::int32_t batch_index_of(std::int32_t placement) const {
        return batch_indices_[placement];
    }
    [[nodiscard]] const TracedBatch& batch_of(std::int32_t placement) const {
        return batches_[batch_index_of(placement)];
    }
    [[nodiscard]] const glm::mat4& transform_of(std::int32_t placement) const {
        const TracedBatch& batch = batch_of(placement);
        return batch.staged->placements[placement - batch.first_placement].transform;
    }

private:
    std::vector<TracedBatch> batches_;
    std::vector<std::int32_t> batch_indices_;
    std::vector<std::unique_ptr<Material>> changed_materials_;
};

/// The corners of one of a mesh's triangles, after a transform.
std::array<glm::vec3, 3> placed_corners(const Mesh& mesh, std::size_t triangle, const glm::mat4& transform);

}  // namespace tessera::detail::inline TESSERA_ISA
