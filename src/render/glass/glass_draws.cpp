#include "render/glass/glass_draws.hpp"

#include "render/glass/refraction.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// All that a draw of glass needs besides the surface. Each pass has its own `shade`.
struct GlassShading {
    /// `light` is what the model returned.
    Vec4 (*shade)(const GlassShading& shading, const GlassPoint& point, const Vec3& light) = nullptr;
    /// Null where only the transmission is wanted.
    const Lighting* lighting = nullptr;
    const Backdrop* backdrop = nullptr;
    /// For blended draws: depths that hide the glass, in a texture of any size, and the texels that hold
    /// them.
    const Texture* occluders = nullptr;
    Rect occluder_area;
    /// For shadows, which have no backdrop.
    const ExitMap* exits = nullptr;

    // From the batch.
    BoundModel model;
    ModelNeeds needs;
    /// How many of the view's pixels one of the pass's spans.
    glm::vec2 pixel_size{1};

    [[gnu::noinline]] Vec4 operator()(Surface& surface, const Pixel& pixel, const Float& mesh_scale,
                                      const Float& curvature) const {
        static const Lighting darkness;
        if (surface.material->alpha != AlphaMode::blend) {
            const bool is_cut = surface.material->alpha == AlphaMode::mask && occluders != nullptr;
            surface.alpha = is_cut ? step(surface.material->alpha_cutoff, surface.alpha) : 1;
        }
        if (occluders != nullptr) surface.alpha = select(is_hidden(pixel), 0, surface.alpha);
        surface.alpha = saturate(surface.alpha);
        // A blended draw's `shade` would give this too: no light, or a filter that stops none.
        if (occluders != nullptr && none(surface.alpha > 0))
            return {Vec3(lighting != nullptr ? 0.0f : 1.0f), 0};

        Transmission transmission;
        surface.transmission = &transmission;
        Vec3 light = model(surface, lighting != nullptr ? *lighting : darkness);
        if (lighting != nullptr)
            light =
                finished(light, surface, *lighting, needs.lights && has_rims(*surface.material), needs.lights)
                    .rgb();
        transmission.thickness *= mesh_scale;
        const GlassPoint point{.pixel = pixel,
                               .place = pixel.position() * pixel_size,
                               .surface = surface,
                               .transmission = transmission,
                               .is_volume = needs.transmits == Transmits::volume,
                               .curvature = curvature * (1 / pixel_size.x)};
        return shade(*this, point, light);
    }

    [[nodiscard]] Mask is_hidden(const Pixel& pixel) const {
        const Vec2 size(occluders->width(), occluders->height());
        const Vec2 texel = clamped_to(occluder_area, pixel.screen_uv().value * size);
        return pixel.depth() < fetch(*occluders, to_int(texel.x), to_int(texel.y)).x;
    }
};

template <unsigned Flags>
struct GlassShader : SurfaceShader<Flags> {
    struct Varyings {
        SurfaceVaryings<Flags> surface;
        /// How much the instance's transform stretches the mesh's thickness.
        Float mesh_scale;
        Dual<Vec3> normal;
    };

    GlassShading shading;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.mesh_scale = length(in.transform().direction(normalize(in.normal())));
        out.normal = in.world_normal();
        return SurfaceShader<Flags>::vertex(in, out.surface);
    }
    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        return this->with_surface({in, in->surface}, [&](Surface& surface) {
            // A copy, so that the compiler need not keep the whole fragment in memory.
            const Pixel pixel = in;
            const Float curvature =
                sqrt(max(dot(in->normal.dx, in->normal.dx), dot(in->normal.dy, in->normal.dy)));
            return shading(surface, pixel, in->mesh_scale, curvature);
        });
    }
};

struct ExitShader {
    struct Varyings {
        Vec3 normal;
    };
    static constexpr float max_displacement = 0;

    const ScreenSpace* screen;

    TESSERA_INLINE static Vec3 vertex(const Vertex& in, Varyings& out) {
        out.normal = in.world_normal();
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        const Vec2 packed = screen->pack_normal(normalize(in->normal));
        return {packed.x, packed.y, in.depth(), volume_number(in)};
    }
};

/// Glass with a blended alpha covers every pixel, and shows the backdrop where it is faint.
AlphaTest alpha_test_of_glass(const StagedBatch& batch) {
    return batch.material->alpha == AlphaMode::mask ? alpha_test_of(batch) : AlphaTest::always_passes;
}

void draw_glass(Pass& pass, const StagedBatch& batch, GlassShading shading, const DrawState& state) {
    const AlphaTest alpha_test = alpha_test_of_glass(batch);
    if (alpha_test == AlphaTest::always_fails) return;
    shading.model = *batch.model;
    shading.needs = batch.needs;
    if (shading.backdrop != nullptr)
        shading.pixel_size = shading.backdrop->screen.size() / glm::vec2(pass.size());
    if (varyings_for(batch) == no_extra_varyings) {
        return pass.draw(*batch.mesh, batch.placements,
                         GlassShader<no_extra_varyings>{surface_shader<no_extra_varyings>(batch), shading},
                         state);
    }
    const GlassShader<all_varyings> shader{surface_shader<all_varyings>(batch), shading};
    if (alpha_test == AlphaTest::per_pixel && state.blend == Blend::none)
        return pass.draw(*batch.mesh, batch.placements, CutOut<GlassShader<all_varyings>>{shader}, state);
    pass.draw(*batch.mesh, batch.placements, shader, state);
}

template <class Record>
void record_glass(Pass& pass, const Stage& stage, Record record) {
    record_batches(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (is_glass(batch)) record(part, batch);
    });
}

/// For passes that see every layer. A volume's front face stands for its back face too.
DrawState layered_state(const Pass& pass, const StagedBatch& batch, const Blend& blend) {
    DrawState state = state_for(pass, batch);
    if (batch.needs.transmits == Transmits::volume) state.cull = Cull::back;
    state.blend = blend;
    return state;
}

/// Alpha is the same for all colours, so the background shows only as far as every one of them passes.
TESSERA_INLINE Float least_channel(const Vec3& share) { return min(share.x, min(share.y, share.z)); }

/// The glass's own light, with a share of what is behind it.
Seen laid_over(const Vec3& own, const Seen& behind, const Vec3& share) {
    return {fma(behind.light, share, own), behind.background_share * least_channel(share)};
}

Vec4 shade_nearest(const GlassShading& shading, const GlassPoint& point, const Vec3& light) {
    const Backdrop& backdrop = *shading.backdrop;
    const Passage passage = pass_through(point, backdrop.exits);
    Seen seen = laid_over(light + glow_through(point, passage, backdrop),
                          look_through(point, passage, backdrop), passage.share);
    if (point.surface.material->alpha == AlphaMode::blend) {
        const Seen uncovered = backdrop.straight_behind(point.pixel);
        const Float alpha = point.surface.alpha;
        seen = {mix(uncovered.light, seen.light, alpha),
                mix(uncovered.background_share, seen.background_share, alpha)};
    }
    return backdrop.as_output(seen);
}

Vec4 shade_survey(const GlassShading& shading, const GlassPoint& point, const Vec3& /*light*/) {
    const Backdrop& backdrop = *shading.backdrop;
    return backdrop.request_of(pass_through(point, backdrop.exits).ray, point.surface.alpha < 1);
}

// Farther glass is blended in two draws, which sort as one layer: the first multiplies what lies behind by a
// colour, and the second adds light. Any number of layers so tint each other. One that bends or blurs cannot
// use what is straight behind it, and reads the picture of opaque things instead.

constexpr Blend filter_blend{{BlendFactor::zero, BlendFactor::source_color}, Blend::premultiplied.a};
constexpr Blend glow_blend{{BlendFactor::one, BlendFactor::one},
                           {BlendFactor::one, BlendFactor::one, BlendOp::reverse_subtract}};

Vec4 shade_filter(const GlassShading& shading, const GlassPoint& point, const Vec3& /*light*/) {
    const Backdrop& backdrop = *shading.backdrop;
    const Passage passage = pass_through(point, backdrop.exits);
    const Vec3 share =
        mix(Vec3(1), passage.share * (1 - backdrop.distortion_of(passage.ray)), point.surface.alpha);
    return {share, 1 - least_channel(share)};
}

Vec4 shade_glow(const GlassShading& shading, const GlassPoint& point, const Vec3& light) {
    const Backdrop& backdrop = *shading.backdrop;
    const Passage passage = pass_through(point, backdrop.exits);
    const Float distortion = backdrop.distortion_of(passage.ray);
    const Seen behind = any(distortion > 0) ? look_through(point, passage, backdrop) : Seen{Vec3(0), 0};
    const Seen seen =
        laid_over(light + glow_through(point, passage, backdrop), behind, passage.share * distortion);
    return Vec4(seen.light, seen.background_share) * point.surface.alpha;
}

constexpr Blend shadow_blend{Blend::multiply.rgb, Blend::max.a};

Vec4 shade_shadow(const GlassShading& shading, const GlassPoint& point, const Vec3& /*light*/) {
    const Vec3 share = share_in_shadow(point, *shading.exits);
    const Float alpha = point.surface.alpha;
    return {mix(Vec3(1), share, alpha), select(alpha > 0, point.pixel.depth(), 0)};
}

}  // namespace

Bounds bounds_of(const Stage& stage, bool (*is_wanted)(const StagedBatch&)) {
    Bounds bounds;
    for (const StagedBatch& batch : stage.batches()) {
        if (!is_wanted(batch)) continue;
        for (const Placement& placement : batch.placements) {
            const Bounds box = batch.mesh->bounds().transformed(placement.transform);
            if (box.is_finite()) bounds.add(box);
        }
    }
    return bounds;
}

void draw_nearest_glass(Pass& pass, const StagedBatch& batch, const Backdrop& backdrop) {
    draw_glass(pass, batch, {shade_nearest, backdrop.lighting, &backdrop}, state_for(pass, batch));
}

void draw_glass_survey(Pass& pass, const Stage& stage, const Backdrop& backdrop) {
    record_glass(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        draw_glass(part, batch, {shade_survey, nullptr, &backdrop}, state_for(part, batch));
    });
}

void draw_farther_glass(Pass& pass, const Stage& stage, const Backdrop& backdrop, const Texture& occluders) {
    record_glass(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        DrawState state = layered_state(part, batch, filter_blend);
        state.depth_test = DepthTest::farther;
        draw_glass(part, batch, {shade_filter, nullptr, &backdrop, &occluders, pass.area()}, state);
        state.blend = glow_blend;
        draw_glass(part, batch, {shade_glow, backdrop.lighting, &backdrop, &occluders, pass.area()}, state);
    });
}

void draw_glass_depths(Pass& pass, const Stage& stage, DepthTest test) {
    record_glass(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        DrawState state = state_for(part, batch);
        state.depth_test = test;
        const AlphaTest alpha_test = alpha_test_of_glass(batch);
        if (alpha_test == AlphaTest::always_passes)
            part.draw(*batch.mesh, batch.placements, DepthShader{}, state);
        if (alpha_test == AlphaTest::per_pixel) {
            part.draw(*batch.mesh, batch.placements,
                      CutOut<SurfaceShader<base_color_varyings>>{surface_shader<base_color_varyings>(batch)},
                      state);
        }
    });
}

void draw_volume_exits(Pass& pass, const Stage& stage, const ScreenSpace& screen, DepthTest test) {
    record_glass(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        if (batch.needs.transmits == Transmits::volume)
            part.draw(*batch.mesh, batch.placements, ExitShader{&screen},
                      {.cull = Cull::front, .depth_test = test});
    });
}

void draw_glass_shadows(Pass& pass, const Stage& stage, const Texture& shadow_map, const Rect& drawn,
                        const ExitMap& exits) {
    record_glass(pass, stage, [&](Pass& part, const StagedBatch& batch) {
        draw_glass(part, batch, {shade_shadow, nullptr, nullptr, &shadow_map, drawn, &exits},
                   layered_state(part, batch, shadow_blend));
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
