#include <algorithm>

#include <tessera/shaders/detail/mesh_axes_shader.hpp>
#include <tessera/shaders/detail/outline_shader.hpp>
#include <tessera/shaders/detail/sky.hpp>
#include <tessera/shaders/detail/vertex_light_shader.hpp>
#include <tessera/shaders/detail/without_normals.hpp>

#include "render/frame_mirrors.hpp"
#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

bool is_lit(const StagedBatch& batch) { return batch.needs.lights; }

BoundModel model_of(const StagedBatch& batch) {
    if (!batch.lacks_normals) return *batch.model;
    return is_bare_point_cloud(batch) ? BoundModel::of<DepthCued>() : BoundModel::of<WithoutNormals>();
}

template <unsigned Flags>
MaterialShader<Flags> lit_shader(const StagedBatch& batch, const Lighting& lighting) {
    return {surface_shader<Flags>(batch), &lighting, model_of(batch),
            is_lit(batch) && has_rims(*batch.material), is_lit(batch)};
}

/// Calls use.template operator()<Flags>() with the first of the variants that carries all that is needed.
template <unsigned... Variants, class Use>
void with_variant(unsigned needed, Use use) {
    (void)(((needed & ~Variants) == 0 && (use.template operator()<Variants>(), true)) || ...);
}

unsigned varyings_for(const StagedBatch& batch) {
    return varyings_needed(*batch.mesh, *batch.material, *batch.model) |
           (batch.tints.empty() ? no_extra_varyings : varying_color);
}

void draw_with_model(Pass& pass, const StagedBatch& batch, const Lighting& lighting, const DrawState& state) {
    const unsigned needed = varyings_for(batch);
    if (state.blend == Blend::none && alpha_test_of(batch) == AlphaTest::per_pixel) {
        return with_variant<varying_uv, all_varyings>(needed, [&]<unsigned Flags>() {
            pass.draw(*batch.mesh, batch.placements,
                      CutOut<MaterialShader<Flags>>{lit_shader<Flags>(batch, lighting)}, state);
        });
    }
    if (needed == (varying_uv | varying_position_derivatives) &&
        batch.needs.interpolated != Interpolated::tangents) {
        auto shader = lit_shader<varying_uv | varying_tangent>(batch, lighting);
        shader.has_tangents = true;
        return pass.draw(*batch.mesh, batch.placements, WithTriangleTangents<decltype(shader)>{shader},
                         state);
    }
    with_variant<no_extra_varyings, varying_color, varying_uv, varying_uv | varying_tangent,
                 varying_uv | varying_position_derivatives, all_varyings>(needed, [&]<unsigned Flags>() {
        pass.draw(*batch.mesh, batch.placements, lit_shader<Flags>(batch, lighting), state);
    });
}

void draw_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting, Blend blend) {
    const Material& material = *batch.material;
    DrawState state = state_for(pass, batch);
    state.blend = blend;
    if (material.shader) return own_shader_of(batch)->draw(pass, batch, lighting, state);

    const auto surface = surface_shader<base_color_varyings>(batch);
    if (batch.needs.interpolated == Interpolated::vertex_light) {
        draw_alpha_tested(pass, batch,
                          VertexLightShader{surface, &lighting, *batch.model, state.cull != Cull::back},
                          state);
    } else if (batch.needs.interpolated == Interpolated::mesh_axes) {
        draw_alpha_tested(pass, batch, MeshAxesShader{surface, &lighting, *batch.model}, state);
    } else {
        draw_with_model(pass, batch, lighting, state);
    }
    if (material.outline_width > 0 && blend == Blend::none && batch.mesh->topology() == Topology::triangles)
        draw_alpha_tested(pass, batch, OutlineShader{surface}, {.cull = Cull::front});
}

}  // namespace

bool has_unlit_surfaces(const Stage& stage) { return !std::ranges::all_of(stage.batches(), is_lit); }

bool is_bare_point_cloud(const StagedBatch& batch) {
    return batch.lacks_normals && batch.mesh->topology() == Topology::points && !batch.mesh->has_colors() &&
           !batch.material->albedo_map;
}

void draw_view(Pass& pass, const Stage& stage, const Lighting& lighting, const Sky& sky,
               const FrameMirrors* mirrors) {
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (batch.material->alpha != AlphaMode::blend && alpha_test_of(batch) != AlphaTest::always_fails)
            draw_batch(part, batch, lighting, Blend::none);
    });
    annotate_identities(pass);
    if (sky.map != nullptr) draw_sky(pass, *sky.map, sky.blur, lighting.tone_mapping_gain);
    if (mirrors != nullptr) mirrors->draw(pass);
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (batch.material->alpha == AlphaMode::blend) draw_batch(part, batch, lighting, Blend::alpha);
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
