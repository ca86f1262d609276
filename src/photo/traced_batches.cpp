#include "photo/traced_batches.hpp"

#include <algorithm>

#include <tessera/scene/detail/surface_shader.hpp>

#include "image/on_demand.hpp"
#include "loops.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void load_whole_textures(std::span<const TracedBatch> batches) {
    std::vector<OnDemandTexels*> textures;
    for (const TracedBatch& batch : batches) {
        for_each_map(batch.material(), *batch.staged->model, [&](const TextureMap& map) {
            if (OnDemandTexels* texels = map.texture->on_demand_texels()) textures.push_back(texels);
        });
    }
    std::ranges::sort(textures);
    textures.erase(std::unique(textures.begin(), textures.end()), textures.end());
    loops::parallel_for(std::size_t{0}, textures.size(), [&](std::size_t i) { textures[i]->with_level(0); });
}

}  // namespace

TracedBatches::TracedBatches(const Stage& stage) {
    for (const StagedBatch& staged : stage.batches()) {
        if (staged.mesh->topology() != Topology::triangles || staged.mesh->bounds().empty()) continue;
        SurfaceShader<all_varyings> shader = surface_shader<all_varyings>(staged);
        if (staged.material->occlusion_map) {
            Material& changed =
                *changed_materials_.emplace_back(std::make_unique<Material>(*staged.material));
            changed.occlusion_map = {};
            shader.material = &changed;
        }
        const bool has_glass = staged.needs.transmits != Transmits::nothing;
        const auto first_placement = std::int32_t(batch_indices_.size());
        batch_indices_.insert(batch_indices_.end(), staged.placements.size(), std::int32_t(batches_.size()));
        batches_.push_back({&staged, shader, *staged.model, first_placement,
                            has_glass || staged.material->alpha != AlphaMode::opaque, has_glass});
    }
    load_whole_textures(batches_);
}

std::array<glm::vec3, 3> placed_corners(const Mesh& mesh, std::size_t triangle, const glm::mat4& transform) {
    const auto corner = [&](std::size_t index) -> glm::vec3 {
        return transform * glm::vec4(mesh.positions()[mesh.indices()[3 * triangle + index]], 1);
    };
    return {corner(0), corner(1), corner(2)};
}

}  // namespace tessera::detail::inline TESSERA_ISA
