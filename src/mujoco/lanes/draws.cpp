#include "mujoco/lanes/draws.hpp"

#include "mujoco/fitting.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {
namespace {

struct ShapeShader {
    struct Varyings {
        Int geom;
    };
    static constexpr float max_displacement = 0;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.geom = in.instance(&GeomInstance::geom);
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Int fragment(const Fragment<Varyings>& in) const { return in->geom + 1; }
};

DrawState state_of(const BatchKey& key, const World& world) {
    constexpr float widest_line = 255;
    return {.cull = world.flags.cull ? key.cull : Cull::none,
            .thickness = key.line_width > 1 ? std::min(key.line_width, widest_line) : 1};
}

template <int MaxShadowed>
void draw_geoms(Pass& pass, const Batch& batch, const GeomUniforms& uniforms, const DrawState& state) {
    if (batch.key.texture != nullptr) {
        pass.draw(*batch.key.mesh, batch.instances, GeomShader<MaxShadowed, true>{uniforms, &batch}, state);
    } else {
        pass.draw(*batch.key.mesh, batch.instances, GeomShader<MaxShadowed, false>{uniforms, &batch}, state);
    }
}

void draw_batch(Pass& pass, const Batch& batch, GeomUniforms uniforms, const DrawState& state) {
    if (!batch.key.mesh->has_normals()) uniforms.lights = uniforms.unlit;
    // Most models have at most two lights with shadows, and unused varyings for more would slow them.
    constexpr std::size_t usual_count = 2;
    const std::size_t count = uniforms.lights->shadowed.size();
    if (count == 0) return draw_geoms<0>(pass, batch, uniforms, state);
    if (count <= usual_count) return draw_geoms<usual_count>(pass, batch, uniforms, state);
    draw_geoms<max_gl_lights>(pass, batch, uniforms, state);
}

}  // namespace

Fog fog_of(const World& world) {
    return {world.flags.fog, world.visual.fog_start, world.visual.fog_end, world.visual.fog_color};
}

void draw_opaque(Pass& pass, const World& world, const Layout& layout, const GeomUniforms& uniforms,
                 Mirrors mirrors) {
    for (const Batch& batch : layout.opaque()) {
        if (mirrors == Mirrors::draw || !batch.key.is_mirror)
            draw_batch(pass, batch, uniforms, state_of(batch.key, world));
    }
}

void draw_see_through(Pass& pass, const World& world, const Layout& layout, const GeomUniforms& uniforms) {
    const auto draw_all = [&](std::span<const Batch> batches, const Blend& blend, BlendOrder order) {
        for (const Batch& batch : batches) {
            DrawState state = state_of(batch.key, world);
            state.blend = blend;
            state.blend_order = order;
            draw_batch(pass, batch, uniforms, state);
        }
    };
    if (world.flags.additive)
        return draw_all(layout.see_through(), Blend::additive, BlendOrder::farthest_first);
    // MuJoCo draws them twice, which makes them denser than their alpha says.
    draw_all(layout.see_through(), Blend::alpha, BlendOrder::submitted);
    draw_all(layout.see_through_reversed(), Blend::alpha, BlendOrder::submitted);
}

void draw_shapes(Pass& pass, const World& world, const Layout& layout) {
    for (const Batch& batch : layout.opaque())
        pass.draw(*batch.key.mesh, batch.instances, ShapeShader{}, state_of(batch.key, world));
}

void draw_casters(Pass& pass, const World& world, const Layout& layout, const GlLight& light,
                  bool sees_only_outsides) {
    // A bilinear lookup reads up to one texel away along each of two axes, so the bias is two texels' slope.
    constexpr DepthBias bias{.slope = -2};
    for (const std::span<const Batch> batches : {layout.opaque(), layout.see_through()}) {
        for (const auto& [key, instances] : batches) {
            if (!key.casts_shadow) continue;
            // Each plane has a mesh, and so a batch, of its own.
            if (key.is_plane && !plane_casts_shadow(world.geoms[instances[0].geom], light, world, layout))
                continue;
            const Cull cull = key.is_solid && sees_only_outsides ? Cull::back : Cull::none;
            pass.draw(*key.mesh, instances, ShapeShader{}, {.cull = cull, .depth_bias = bias});
        }
    }
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
