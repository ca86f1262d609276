#include <algorithm>

#include "render/material_draws.hpp"

namespace tessera::detail {
namespace {

struct DataOutputs {
    Float depth;
    Vec4 normal, uv, albedo;
    Int id, triangle;
};

struct DataShader : SurfaceShader<carry_everything> {
    [[nodiscard]] DataOutputs fragment(const Fragment<Varyings>& in) const {
        const View& view = in.view();
        // In perspective, w is the distance; in parallel projection, depth is linear in it.
        const Float distance = view.is_orthographic()
                                   ? (view.view_to_clip[3][2] - in.depth()) / view.view_to_clip[2][2]
                                   : in.clip_w();
        return with_surface(in, [&](const Surface& surface) {
            return DataOutputs{distance,
                               {surface.normal, 0},
                               {in->uv.value.x, in->uv.value.y, 0, 0},
                               {surface.albedo, 1},
                               in.instance(&Placement::id),
                               in.primitive_index() + 1};
        });
    }
};

}  // namespace

Solidity solidity_of(const StagedBatch& batch) {
    const Material& material = *batch.material;
    if (material.alpha == AlphaMode::opaque) return Solidity::everywhere;
    if (!batch.mesh->colors().empty() ||
        (material.albedo_map && material.albedo_map.texture->has_transparency())) {
        return Solidity::in_places;
    }
    return material.opacity >= material.alpha_cutoff ? Solidity::everywhere : Solidity::nowhere;
}

DrawState state_for(const Pass& pass, const StagedBatch& batch) {
    const float scale = std::max(1.0f, float(std::min(pass.size().x, pass.size().y)) / 720);
    return {.cull = batch.cull, .thickness = batch.mesh->topology() == Topology::points ? 2 * scale : scale};
}

void draw_casters(Pass& pass, const Stage& stage) {
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.mesh->topology() != Topology::triangles) continue;
        const Solidity solidity = solidity_of(batch);
        if (solidity == Solidity::everywhere) {
            pass.draw(*batch.mesh, batch.placements, DepthShader{}, state_for(pass, batch));
        } else if (solidity == Solidity::in_places) {
            constexpr unsigned for_alpha = carry_uv | carry_second_uv | carry_color;
            pass.draw(*batch.mesh, batch.placements,
                      CutOut<SurfaceShader<for_alpha>>{surface_shader<for_alpha>(batch)},
                      state_for(pass, batch));
        }
    }
}

void draw_data(Pass& pass, const Stage& stage) {
    for (const StagedBatch& batch : stage.batches()) {
        const DataShader shader{surface_shader<carry_everything>(batch)};
        const Solidity solidity = solidity_of(batch);
        if (solidity == Solidity::everywhere) {
            pass.draw(*batch.mesh, batch.placements, shader, state_for(pass, batch));
        } else if (solidity == Solidity::in_places) {
            pass.draw(*batch.mesh, batch.placements, CutOut<DataShader>{shader}, state_for(pass, batch));
        }
    }
}

}  // namespace tessera::detail
