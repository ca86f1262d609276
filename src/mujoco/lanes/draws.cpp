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
        out.geom = in.instance(&Part::geom);
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Int fragment(const Fragment<Varyings>& in) const { return in->geom + 1; }
};

DrawState state_of(const Look& look, const World& world) {
    constexpr float widest_line = 255;
    return {.cull = world.effects.cull ? look.cull : Cull::none,
            .thickness = look.line_width > 1 ? std::min(look.line_width, widest_line) : 1};
}

template <int Separate>
void draw_with_room_for(Pass& pass, const Batch& batch, const Ambience& ambience, const DrawState& state) {
    if (batch.look.picture != nullptr) {
        pass.draw(*batch.look.mesh, batch.parts, GeomShader<Separate, true>{ambience, &batch}, state);
    } else {
        pass.draw(*batch.look.mesh, batch.parts, GeomShader<Separate, false>{ambience, &batch}, state);
    }
}

void draw_batch(Pass& pass, const Batch& batch, Ambience ambience, const DrawState& state) {
    if (!batch.look.mesh->has_normals()) ambience.lamps = ambience.unlit;
    // Two suit most models, and room for more would slow them.
    constexpr std::size_t usual_count = 2;
    const std::size_t count = ambience.lamps->separate.size();
    if (count == 0) return draw_with_room_for<0>(pass, batch, ambience, state);
    if (count <= usual_count) return draw_with_room_for<usual_count>(pass, batch, ambience, state);
    draw_with_room_for<max_lamps>(pass, batch, ambience, state);
}

}  // namespace

Fog fog_of(const World& world) {
    return {world.effects.fog, world.visual.fog_start, world.visual.fog_end, world.visual.fog_color};
}

void draw_opaque(Pass& pass, const World& world, const Layout& layout, const Ambience& ambience,
                 Mirrors mirrors) {
    for (const Batch& batch : layout.opaque()) {
        if (mirrors == Mirrors::draw || !batch.look.is_mirror)
            draw_batch(pass, batch, ambience, state_of(batch.look, world));
    }
}

void draw_see_through(Pass& pass, const World& world, const Layout& layout, const Ambience& ambience) {
    const auto draw_all = [&](std::span<const Batch> batches, const Blend& blend, BlendOrder order) {
        for (const Batch& batch : batches) {
            DrawState state = state_of(batch.look, world);
            state.blend = blend;
            state.blend_order = order;
            draw_batch(pass, batch, ambience, state);
        }
    };
    if (world.effects.additive)
        return draw_all(layout.see_through(), Blend::additive, BlendOrder::farthest_first);
    // MuJoCo draws them twice, which makes them denser than their alpha says.
    draw_all(layout.see_through(), Blend::alpha, BlendOrder::submitted);
    draw_all(layout.see_through_reversed(), Blend::alpha, BlendOrder::submitted);
}

void draw_shapes(Pass& pass, const World& world, const Layout& layout) {
    for (const Batch& batch : layout.opaque())
        pass.draw(*batch.look.mesh, batch.parts, ShapeShader{}, state_of(batch.look, world));
}

void draw_casters(Pass& pass, const World& world, const Layout& layout, const Lamp& lamp,
                  bool sees_only_outsides) {
    // A lookup compares texels up to one away along each axis.
    constexpr DepthBias bias{.slope = -2};
    for (const std::span<const Batch> batches : {layout.opaque(), layout.see_through()}) {
        for (const auto& [look, parts] : batches) {
            if (!look.casts_shadow) continue;
            // Each plane has a mesh, and so a batch, of its own.
            if (look.is_plane && !plane_casts_shadow(world.geoms[parts[0].geom], lamp, world, layout))
                continue;
            const Cull cull = look.is_solid && sees_only_outsides ? Cull::back : Cull::none;
            pass.draw(*look.mesh, parts, ShapeShader{}, {.cull = cull, .depth_bias = bias});
        }
    }
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
