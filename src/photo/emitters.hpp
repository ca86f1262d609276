// The triangles that glow, as lights to aim at. Any that are left out still light what happens to see them.
#pragma once

#include <vector>

#include "photo/choice_table.hpp"
#include "photo/light_samples.hpp"
#include "photo/traced_batches.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// It points to the batches.
class Emitters {
public:
    explicit Emitters(const TracedBatches& batches);

    [[nodiscard]] bool empty() const { return table_.empty(); }
    [[nodiscard]] SampledLight sample(const Vec3& from, const Vec2& numbers) const;
    /// The chance per unit of area that `sample` chooses a point of these triangles, all of one batch.
    [[nodiscard]] Float area_density(const TracedBatch& batch, Int placement, Int triangle) const;

private:
    struct Triangle {
        glm::vec3 corner, first_edge, second_edge;
        /// At the three corners, in the set that the emission map reads.
        glm::vec2 uv, first_uv_edge, second_uv_edge;
        std::int32_t batch;
        float area_density;
    };

    void add_triangles(const TracedBatch& batch, std::int32_t index);
    /// `spread` is the share of the triangle that the map is averaged over.
    [[nodiscard]] Vec3 emission_at(Int triangle, const Vec2& weights, float spread) const;

    const TracedBatches& batches_;
    std::vector<Triangle> triangles_;
    /// For each batch, where its triangles start among those, or -1.
    std::vector<std::int32_t> first_triangles_;
    ChoiceTable table_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
