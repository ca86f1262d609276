#include "pipeline/draw_plan.hpp"

#include <algorithm>

#include "pipeline/depth_rules.hpp"
#include "pipeline/stencil_rules.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

using MergeMode = OutputMerger::Mode;

MergeMode merge_mode_of(const TargetBlend& target) {
    if (target.color_write == Channels::none) return MergeMode::skip;
    if (target.color_write != Channels::all) return MergeMode::general;
    if (target.blend == Blend::none) return MergeMode::replace;
    if (target.blend == Blend::alpha) return MergeMode::alpha;
    return target.blend == Blend::additive ? MergeMode::additive : MergeMode::general;
}

TargetBlend blend_for_target(const DrawState& state, int target) {
    return state.per_target[target].value_or(TargetBlend{state.blend, state.color_write});
}

bool asks_for_blending(const DrawState& state) {
    const auto blends = [](const std::optional<TargetBlend>& own) {
        return own && own->blend != Blend::none;
    };
    return state.blend != Blend::none || std::ranges::any_of(state.per_target, blends);
}

/// Drops what can have no effect, so that states which act alike are equal.
Stencil simplified(Stencil stencil) {
    if (stencil.write_mask == 0) stencil.pass = stencil.depth_fail = stencil.fail = StencilOp::keep;
    if (stencil.test == StencilTest::always) stencil.fail = StencilOp::keep;
    return stencil.test == StencilTest::always && !writes_stencil(stencil) ? Stencil{} : stencil;
}

/// Whether the draw does nothing but count surfaces in the stencil, so that their order cannot matter.
bool only_counts(const Draw& draw) {
    if (draw.writes_color || draw.writes_depth || draw.program->coverage || draw.program->has_late_tests())
        return false;
    bool saturates_up = false;
    bool saturates_down = false;
    bool wraps = false;
    for (const Stencil& face : draw.merger->stencil) {
        if (face == Stencil{}) continue;
        if (face.test != StencilTest::always || face.write_mask != max_stencil) return false;
        for (const StencilOp op : {face.pass, face.depth_fail}) {
            if (op != StencilOp::keep && step_of(op) == 0) return false;
            saturates_up |= op == StencilOp::increment;
            saturates_down |= op == StencilOp::decrement;
            wraps |= step_of(op) != 0 && !saturates(op);
        }
    }
    // Steps that stop at a limit give the same sum in any order only if they all go the same way.
    return int{saturates_up} + int{saturates_down} + int{wraps} == 1;
}

DrawPath path_of(const Draw& draw, bool blends, BlendOrder order, int target_count) {
    const auto& [front, back] = draw.merger->stencil;
    if (writes_stencil(front) || front != back)
        return only_counts(draw) ? DrawPath::stencil_count : DrawPath::in_order;
    const bool late = draw.program->has_late_tests();
    if (!draw.writes_color) {
        const bool keeps_nearest =
            competes_by_depth(draw) && accepts(draw.state.depth_test, DepthTest::closer);
        return keeps_nearest && !late && !draw.program->coverage ? DrawPath::deferred : DrawPath::in_order;
    }
    if (!blends) return late ? DrawPath::forward : DrawPath::deferred;
    // The sorted path learns what a shader discards while it blends, which a depth-only pass never does.
    const bool in_order = order == BlendOrder::submitted || (late && target_count == 0);
    return in_order ? DrawPath::in_order : DrawPath::sorted_blend;
}

DepthTest early_test_of(const Draw& draw) {
    const DepthTest test = draw.state.depth_test;
    for (const Stencil& face : draw.merger->stencil) {
        // With these operations, samples that fail the depth test change the stencil too, so none can be
        // dropped early.
        if (face.fail != StencilOp::keep || face.depth_fail != StencilOp::keep) return DepthTest::always;
    }
    if (draw.program->depth_source == DepthSource::triangle) return unordered_test_of(draw);
    // A depth that the shader can only push farther is hidden wherever the triangle is.
    const bool is_bounded =
        draw.program->depth_source == DepthSource::shader_farther && !accepts(test, DepthTest::farther);
    return is_bounded ? DepthTest::closer_or_equal : DepthTest::always;
}

}  // namespace

bool has_plain_merger(const DrawState& state) {
    return state.blend == Blend::none && state.color_write == Channels::all && state.stencil == Stencil{} &&
           !state.back_stencil &&
           std::ranges::none_of(state.per_target, &std::optional<TargetBlend>::has_value);
}

OutputMerger merger_for(const Draw& draw, const DrawState& state, const PassSetup& setup) {
    OutputMerger merger{.blend_constant = state.blend_constant};
    const Program& program = *draw.program;
    const bool blends = asks_for_blending(state);
    for (int i = 0; i < max_targets; ++i) {
        const ImageView& image = setup.targets[i].image;
        if (i > 0 && !image) continue;
        TargetBlend target = blend_for_target(state, i);
        // A blended draw may have fewer outputs than the pass has targets, and integers are never blended.
        if (i > 0 && blends && i >= program.output_count) target.color_write = Channels::none;
        if (i > 0 && image.format == PixelFormat::r32u) target.blend = Blend::none;
        merger.targets[i] = {target, merge_mode_of(target)};
    }

    const Stencil front = simplified(state.stencil);
    const Stencil back = simplified(state.back_stencil.value_or(state.stencil));
    merger.stencil = {front, back};
    if (draw.mesh->topology() != Topology::triangles || state.cull == Cull::back) {
        merger.stencil = {front, front};
    } else if (state.cull == Cull::front) {
        merger.stencil = {back, back};
    }
    return merger;
}

void plan_draw(Draw& draw, const DrawState& state, const PassSetup& setup, int target_count) {
    const bool is_plain = draw.merger == &plain_merger;
    const bool blends = !is_plain && asks_for_blending(state);
    draw.state = {state.cull, state.depth_test, state.depth_bias, state.scissor, state.thickness};
    draw.writes_depth = state.depth_write.value_or(!blends);
    if (!is_plain) {
        draw.writes_color = false;
        for (int i = 0; i < std::max(target_count, 1); ++i) {
            if (target_count > 0 && !setup.targets[i].image) continue;
            const MergeMode mode = draw.merger->targets[i].mode;
            draw.writes_color |= mode != MergeMode::skip;
            draw.keeps_earlier_colors |= blends || mode != MergeMode::replace;
            if (mode != MergeMode::skip && (blends || mode != MergeMode::replace))
                draw.float_targets |= 1U << i;
        }
        const bool uses_stencil = state.stencil != Stencil{} || state.back_stencil;
        if (uses_stencil && (draw.program->fragments == nullptr || target_count == 0))
            draw.writes_color = false;
        draw.keeps_earlier_colors &= draw.writes_color;
    }
    draw.path = path_of(draw, blends, state.blend_order, target_count);
    // Such a draw writes its colours at once, and leaves the ids in the visibility buffer alone. Earlier
    // draws must be shaded before it, or they would paint over it.
    if (draw.path == DrawPath::in_order && draw.program->has_late_tests())
        draw.keeps_earlier_colors = draw.writes_color;
    draw.early_test = early_test_of(draw);
}

bool can_share_group(const Draw& a, const Draw& b) {
    if (a.path != b.path || a.state.depth_test != b.state.depth_test || a.writes_depth != b.writes_depth ||
        a.writes_color != b.writes_color || a.keeps_earlier_colors != b.keeps_earlier_colors) {
        return false;
    }
    if (a.merger == b.merger) return true;
    // Sorted layers each blend in their own way. On the other paths, one draw stands for its whole group.
    return a.path == DrawPath::sorted_blend ? a.merger->stencil == b.merger->stencil : *a.merger == *b.merger;
}

}  // namespace tessera::detail::inline TESSERA_ISA
