#include <algorithm>

#include "render/line_width.hpp"
#include "render/material_draws.hpp"
#include "render/shadow_subjects.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void draw_caster(Pass& pass, const StagedBatch& batch) {
    if (batch.mesh->topology() == Topology::triangles && !is_glass(batch)) draw_shape(pass, batch);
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

}  // namespace

AlphaTest alpha_test_of(const StagedBatch& batch) {
    const Material& material = *batch.material;
    if (material.alpha == AlphaMode::opaque) return AlphaTest::always_passes;
    const auto has_holes = [](const TextureMap& map) { return map && map.texture->has_transparency(); };
    if (batch.mesh->has_colors() || has_holes(material.albedo_map) || has_holes(material.opacity_map))
        return AlphaTest::per_pixel;
    return material.opacity >= material.alpha_cutoff ? AlphaTest::always_passes : AlphaTest::always_fails;
}

DrawState state_for(const Pass& pass, const StagedBatch& batch) {
    const float scale = line_width_for(pass.size());
    return {.cull = batch.cull,
            .thickness = batch.mesh->topology() == Topology::points ? batch.point_size * scale : scale};
}

void draw_shape(Pass& pass, const StagedBatch& batch) {
    const AlphaTest alpha_test = alpha_test_of(batch);
    if (alpha_test == AlphaTest::always_fails) return;
    if (batch.material->shader) {
        static const Lighting unlit;
        own_shader_of(batch)->draw(pass, batch, unlit, state_for(pass, batch));
    } else if (alpha_test == AlphaTest::always_passes) {
        pass.draw(*batch.mesh, batch.placements, DepthShader{}, state_for(pass, batch));
    } else {
        pass.draw(*batch.mesh, batch.placements,
                  CutOut<SurfaceShader<base_color_varyings>>{surface_shader<base_color_varyings>(batch)},
                  state_for(pass, batch));
    }
}

void draw_batch_data(Pass& pass, const StagedBatch& batch) {
    if (!batch.material->shader) {
        draw_alpha_tested(pass, batch, data_shader(batch), state_for(pass, batch));
    } else if (alpha_test_of(batch) != AlphaTest::always_fails) {
        own_shader_of(batch)->draw_data(pass, batch, state_for(pass, batch));
    }
}

void draw_casters(Pass& pass, const Stage& stage, float least_size) {
    if (least_size == 0) return record_batches(pass, stage, draw_caster);
    record_batches(pass, stage, [&](Pass& secondary, const StagedBatch& batch) {
        draw_large_casters(secondary, batch, least_size);
    });
}

void draw_data(Pass& pass, const Stage& stage) { record_batches(pass, stage, draw_batch_data); }

void draw_identities(Pass& pass, const Stage& stage) {
    record_batches(pass, stage, draw_shape);
    annotate_identities(pass);
}

void annotate_identities(Pass& pass) {
    if (pass.setup().has_annotations()) pass.annotate([](const Pixel& pixel) { return identify(pixel); });
}

bool has_own_shaders(const Stage& stage) {
    return std::ranges::any_of(stage.batches(),
                               [](const StagedBatch& batch) { return batch.material->shader != nullptr; });
}

bool view_shows_the_data(const Stage& stage) {
    return std::ranges::none_of(stage.batches(), [](const StagedBatch& batch) {
        const Material& material = *batch.material;
        // A see-through surface is no part of the data unless its alpha can reach its cutoff.
        const bool blends =
            material.alpha == AlphaMode::blend && alpha_test_of(batch) != AlphaTest::always_fails;
        return material.shader || is_glass(batch) || blends || material.outline_width > 0;
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
