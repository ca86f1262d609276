#include <tessera/shaders/models.hpp>

#include "render/material_draws.hpp"

namespace tessera::detail {
namespace {

template <unsigned Carried>
MaterialShader<Carried> lit_shader(const StagedBatch& batch, const Lighting& lighting) {
    return {surface_shader<Carried>(batch), &lighting, model_for(batch.shading)};
}

/// Calls use.template operator()<Carried>() with the first of the variants that carries all that is needed.
template <unsigned... Variants, class Use>
void with_variant(unsigned needed, Use use) {
    (void)(((needed & ~Variants) == 0 && (use.template operator()<Variants>(), true)) || ...);
}

unsigned varyings_for(const StagedBatch& batch) {
    return varyings_needed(*batch.mesh, *batch.material) |
           (batch.tints.empty() ? carry_nothing : carry_color);
}

void draw_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting, Blend blend) {
    DrawState state = state_for(pass, batch);
    state.blend = blend;
    with_variant<carry_nothing, carry_color, carry_uv, carry_uv | carry_tangent,
                 carry_uv | carry_position_slopes, carry_everything>(
        varyings_for(batch), [&]<unsigned Carried>() {
            pass.draw(*batch.mesh, batch.placements, lit_shader<Carried>(batch, lighting), state);
        });
}

void draw_cut_out(Pass& pass, const StagedBatch& batch, const Lighting& lighting) {
    with_variant<carry_uv, carry_everything>(varyings_for(batch), [&]<unsigned Carried>() {
        pass.draw(*batch.mesh, batch.placements,
                  CutOut<MaterialShader<Carried>>{lit_shader<Carried>(batch, lighting)},
                  state_for(pass, batch));
    });
}

}  // namespace

void draw_lit(Pass& pass, const Stage& stage, const Lighting& lighting) {
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.material->alpha == AlphaMode::blend) continue;
        const Solidity solidity = solidity_of(batch);
        if (solidity == Solidity::everywhere) draw_batch(pass, batch, lighting, Blend::none);
        if (solidity == Solidity::in_places) draw_cut_out(pass, batch, lighting);
    }
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.material->alpha == AlphaMode::blend) draw_batch(pass, batch, lighting, Blend::alpha);
    }
}

}  // namespace tessera::detail
