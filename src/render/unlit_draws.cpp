#include <algorithm>

#include "render/material_draws.hpp"
#include "render/shadow_subjects.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void draw_caster(Pass& pass, const StagedBatch& batch) {
    const Solidity solidity = solidity_of(batch);
    if (batch.mesh->topology() != Topology::triangles || solidity == Solidity::nowhere) return;
    if (batch.material->shader) {
        static const Lighting unlit;
        batch.material->shader->draw(pass, batch, unlit, state_for(pass, batch));
    } else if (solidity == Solidity::everywhere) {
        pass.draw(*batch.mesh, batch.placements, DepthShader{}, state_for(pass, batch));
    } else {
        pass.draw(*batch.mesh, batch.placements,
                  CutOut<SurfaceShader<carry_base_color>>{surface_shader<carry_base_color>(batch)},
                  state_for(pass, batch));
    }
}

void draw_large_casters(Pass& pass, const StagedBatch& batch, float least_size) {
    for (std::size_t i = 0; i < batch.placements.size(); ++i) {
        if (longest_side(batch.mesh->bounds().transformed(batch.placements[i].transform)) < least_size)
            continue;
        StagedBatch one = batch;
        one.placements = batch.placements.subspan(i, 1);
        if (!batch.tints.empty()) one.tints = batch.tints.subspan(i, 1);
        draw_caster(pass, one);
    }
}

void draw_batch_data(Pass& pass, const StagedBatch& batch) {
    if (!batch.material->shader) {
        draw_solid_parts(pass, batch, data_shader(batch), state_for(pass, batch));
    } else if (solidity_of(batch) != Solidity::nowhere) {
        batch.material->shader->draw_data(pass, batch, state_for(pass, batch));
    }
}

}  // namespace

Solidity solidity_of(const StagedBatch& batch) {
    const Material& material = *batch.material;
    if (material.alpha == AlphaMode::opaque) return Solidity::everywhere;
    const auto has_holes = [](const TextureMap& map) { return map && map.texture->has_transparency(); };
    if (batch.mesh->has_colors() || has_holes(material.albedo_map) || has_holes(material.opacity_map))
        return Solidity::in_places;
    return material.opacity >= material.alpha_cutoff ? Solidity::everywhere : Solidity::nowhere;
}

DrawState state_for(const Pass& pass, const StagedBatch& batch) {
    const float scale = std::max(1.0f, float(std::min(pass.size().x, pass.size().y)) / 720);
    return {.cull = batch.cull, .thickness = batch.mesh->topology() == Topology::points ? 2 * scale : scale};
}

void draw_casters(Pass& pass, const Stage& stage, float least_size) {
    if (least_size == 0) return record_batches(pass, stage, draw_caster);
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        draw_large_casters(part, batch, least_size);
    });
}

void draw_data(Pass& pass, const Stage& stage) { record_batches(pass, stage, draw_batch_data); }

}  // namespace tessera::detail::inline TESSERA_ISA
