#include <algorithm>

#include <tessera/shaders/detail/mesh_axes_shader.hpp>
#include <tessera/shaders/detail/outline_shader.hpp>
#include <tessera/shaders/detail/sky.hpp>
#include <tessera/shaders/detail/vertex_light_shader.hpp>
#include <tessera/shaders/detail/without_normals.hpp>
#include <tessera/simd/portable_math.hpp>

#include "render/frame_mirrors.hpp"
#include "render/glass/frame_glass.hpp"
#include "render/glass/glass_draws.hpp"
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

void draw_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting, const DrawState& state) {
    const Material& material = *batch.material;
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
}

/// Triangles whose shape and look their material gives.
bool is_plain_surface(const StagedBatch& batch) {
    return !batch.material->shader && batch.mesh->topology() == Topology::triangles;
}

void draw_outline(Pass& pass, const StagedBatch& batch) {
    if (batch.material->outline_width > 0 && is_plain_surface(batch))
        draw_alpha_tested(pass, batch, OutlineShader{surface_shader<base_color_varyings>(batch)},
                          {.cull = Cull::front});
}

void draw_solid_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting) {
    draw_batch(pass, batch, lighting, state_for(pass, batch));
    draw_outline(pass, batch);
}

void draw_blended_batch(Pass& pass, const StagedBatch& batch, const Lighting& lighting, DepthTest test) {
    DrawState state = state_for(pass, batch);
    state.depth_test = test;
    state.blend = Blend::alpha;
    draw_batch(pass, batch, lighting, state);
}

void draw_sky_of(Pass& pass, const ViewContents& contents) {
    const Sky& sky = contents.sky;
    if (sky.map != nullptr) draw_sky(pass, *sky.map, sky.blur, contents.lighting.tone_mapping_gain);
}

bool is_solid_batch(const StagedBatch& batch) {
    return !is_glass(batch) && !is_blended(batch) && alpha_test_of(batch) != AlphaTest::always_fails;
}

/// Hides what lies behind a surface that a photo shows.
struct PhotoOccluder : SurfaceShader<base_color_varyings> {
    [[nodiscard]] TESSERA_INLINE static Vec4 fragment(const Fragment<Varyings>& /*in*/) { return Vec4(0); }
};

}  // namespace

unsigned varyings_for(const StagedBatch& batch) {
    return varyings_needed(*batch.mesh, *batch.material, *batch.model) |
           (batch.tints.empty() ? no_extra_varyings : varying_color);
}

glm::vec3 background_light(const Scene& scene) {
    constexpr glm::vec3 page(0.5f);
    return glm::mix(page, glm::vec3(scene.background), scene.background.a) * portable::exp2(-scene.exposure);
}

glm::vec4 premultiplied_background(const Scene& scene) {
    return {glm::vec3(scene.background) * scene.background.a, scene.background.a};
}

bool has_unlit_surfaces(const Stage& stage) { return !std::ranges::all_of(stage.batches(), is_lit); }

bool is_bare_point_cloud(const StagedBatch& batch) {
    return batch.lacks_normals && batch.mesh->topology() == Topology::points && !batch.mesh->has_colors() &&
           !batch.material->albedo_map;
}

PassStats draw_view(Pass& pass, const ViewContents& contents, FrameGlass& glass, Pipeline& pipeline) {
    PassStats stats;
    const Backdrop* backdrop = glass.prepare(pass, contents, pipeline, stats);
    draw_solids(pass, contents, backdrop);
    draw_blended(pass, contents);
    return stats;
}

void draw_solids(Pass& pass, const ViewContents& contents, const Backdrop* backdrop) {
    const Lighting& lighting = contents.lighting;
    record_batches(pass, contents.stage, [&](Pass& secondary, const StagedBatch& batch) {
        if (is_glass(batch)) {
            if (backdrop != nullptr) draw_nearest_glass(secondary, batch, *backdrop);
        } else if (is_solid_batch(batch)) {
            draw_solid_batch(secondary, batch, lighting);
        }
    });
    annotate_identities(pass);
    draw_sky_of(pass, contents);
    if (contents.mirrors != nullptr) contents.mirrors->draw(pass);
    if (contents.draw_ground) contents.draw_ground(pass);
}

void draw_blended(Pass& pass, const ViewContents& contents, DepthTest test) {
    record_batches(pass, contents.stage, [&](Pass& secondary, const StagedBatch& batch) {
        if (is_blended(batch)) draw_blended_batch(secondary, batch, contents.lighting, test);
    });
}

bool has_lit_untraced_batches(const Stage& stage) {
    return std::ranges::any_of(stage.batches(), [](const StagedBatch& batch) {
        return !is_plain_surface(batch) && (batch.needs.lights || batch.material->shader);
    });
}

void draw_photo_view(Pass& pass, const ViewContents& contents, const Texture& photo) {
    const auto draw_untraced_solids = [&] {
        record_batches(pass, contents.stage, [&](Pass& secondary, const StagedBatch& batch) {
            if (!is_solid_batch(batch)) return;
            if (is_plain_surface(batch)) {
                draw_outline(secondary, batch);
            } else {
                draw_solid_batch(secondary, batch, contents.lighting);
            }
        });
    };
    // What rays cannot show is drawn twice: first under the photo, so that it shows through the photo's soft
    // edges, and at the end over it, wherever it is nearer.
    draw_untraced_solids();
    draw_sky_of(pass, contents);
    pass.fill([&photo](const Pixel& pixel) { return fetch(photo, pixel.x(), pixel.y()); },
              {.depth_test = DepthTest::always, .depth_write = false, .blend = Blend::premultiplied});

    const auto is_whole = [](const StagedBatch& batch) {
        return is_plain_surface(batch) && batch.material->outline_width == 0;
    };
    if (contents.scene.overlays.empty() && std::ranges::all_of(contents.stage.batches(), is_whole)) return;
    record_batches(pass, contents.stage, [&](Pass& secondary, const StagedBatch& batch) {
        DrawState state = state_for(secondary, batch);
        state.color_write = Channels::none;
        if (is_plain_surface(batch) && is_solid_batch(batch))
            draw_alpha_tested(secondary, batch, PhotoOccluder{surface_shader<base_color_varyings>(batch)},
                              state);
    });
    draw_untraced_solids();
    record_batches(pass, contents.stage, [&](Pass& secondary, const StagedBatch& batch) {
        if (is_blended(batch) && !is_plain_surface(batch))
            draw_blended_batch(secondary, batch, contents.lighting, DrawState{}.depth_test);
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
