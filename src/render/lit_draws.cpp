#include <algorithm>

#include <tessera/shaders/models.hpp>
#include <tessera/shaders/models/gouraud.hpp>
#include <tessera/shaders/models/outline.hpp>
#include <tessera/shaders/models/toon_face.hpp>

#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

bool is_lit(const StagedBatch& batch) {
    return (batch.shading != Shading::unlit && batch.shading != Shading::normals) ||
           batch.material->model != nullptr;
}

/// Lines and points that would be lit if they had normals.
bool lacks_normals(const StagedBatch& batch) {
    return !is_lit(batch) && !batch.mesh->has_normals() && batch.material->shading != Shading::unlit;
}

ShadingModel model_of(const StagedBatch& batch) {
    if (batch.material->model != nullptr) return batch.material->model;
    if (!lacks_normals(batch)) return model_for(batch.shading);
    return is_bare_point_cloud(batch) ? shade_depth_cued : shade_without_normals;
}

template <unsigned Carried>
MaterialShader<Carried> lit_shader(const StagedBatch& batch, const Lighting& lighting) {
    return {surface_shader<Carried>(batch), &lighting, model_of(batch),
            is_lit(batch) && has_rims(*batch.material), is_lit(batch)};
}

/// Calls use.template operator()<Carried>() with the first of the variants that carries all that is needed.
template <unsigned... Variants, class Use>
void with_variant(unsigned needed, Use use) {
    (void)(((needed & ~Variants) == 0 && (use.template operator()<Variants>(), true)) || ...);
}

/// Strands follow the tangent frame, and a user's model may ask for it.
bool model_needs_frame(const StagedBatch& batch) {
    return batch.shading == Shading::hair || batch.material->model != nullptr;
}

unsigned varyings_for(const StagedBatch& batch) {
    return varyings_needed(*batch.mesh, *batch.material, model_needs_frame(batch)) |
           (batch.tints.empty() ? carry_nothing : carry_color);
}

void draw_with_model(Pass& pass, const StagedBatch& batch, const Lighting& lighting, const DrawState& state) {
    const unsigned needed = varyings_for(batch);
    if (state.blend == Blend::none && solidity_of(batch) == Solidity::in_places) {
        return with_variant<carry_uv, carry_everything>(needed, [&]<unsigned Carried>() {
            pass.draw(*batch.mesh, batch.placements,
                      CutOut<MaterialShader<Carried>>{lit_shader<Carried>(batch, lighting)}, state);
        });
    }
    const Material& material = *batch.material;
    if (needed == (carry_uv | carry_position_slopes) && !model_needs_frame(batch) &&
        !material.clearcoat_normal_map && material.anisotropy == 0) {
        auto shader = lit_shader<carry_uv | carry_tangent>(batch, lighting);
        shader.has_tangents = true;
        return pass.draw(*batch.mesh, batch.placements, WithTriangleTangents<decltype(shader)>{shader},
                         state);
    }
    with_variant<carry_nothing, carry_color, carry_uv, carry_uv | carry_tangent,
                 carry_uv | carry_position_slopes, carry_everything>(needed, [&]<unsigned Carried>() {
        pass.draw(*batch.mesh, batch.placements, lit_shader<Carried>(batch, lighting), state);
    });
}

void draw_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting, Blend blend) {
    const Material& material = *batch.material;
    DrawState state = state_for(pass, batch);
    state.blend = blend;
    if (material.shader) return material.shader->draw(pass, batch, lighting, state);

    const auto surface = surface_shader<carry_base_color>(batch);
    if (material.model == nullptr && batch.shading == Shading::gouraud) {
        draw_solid_parts(pass, batch, GouraudShader{surface, &lighting, state.cull != Cull::back}, state);
    } else if (material.model == nullptr && batch.shading == Shading::toon && material.face_map) {
        draw_solid_parts(pass, batch, ToonFaceShader{surface, &lighting}, state);
    } else {
        draw_with_model(pass, batch, lighting, state);
    }
    if (material.outline_width > 0 && blend == Blend::none && batch.mesh->topology() == Topology::triangles)
        draw_solid_parts(pass, batch, OutlineShader{surface}, {.cull = Cull::front});
}

}  // namespace

bool has_unlit_surfaces(const Stage& stage) { return !std::ranges::all_of(stage.batches(), is_lit); }

bool is_bare_point_cloud(const StagedBatch& batch) {
    return lacks_normals(batch) && batch.mesh->topology() == Topology::points && !batch.mesh->has_colors() &&
           !batch.material->albedo_map;
}

void draw_opaque(Pass& pass, const Stage& stage, const Lighting& lighting) {
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (batch.material->alpha != AlphaMode::blend && solidity_of(batch) != Solidity::nowhere)
            draw_batch(part, batch, lighting, Blend::none);
    });
}

void draw_blended(Pass& pass, const Stage& stage, const Lighting& lighting) {
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (batch.material->alpha == AlphaMode::blend) draw_batch(part, batch, lighting, Blend::alpha);
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
