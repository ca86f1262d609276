// The arithmetic of blending, on one sample of each pixel of a block.
#pragma once

#include "pipeline/color_tile.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// How one draw writes one target.
struct TargetMerge {
    const OutputMerger::TargetRule& rule;
    const glm::vec4& constant;
    /// Whether the target is limited to [0, 1]. If so, a general equation's inputs and result are clamped
    /// too, as on a GPU.
    bool clamps;

    TargetMerge(const Draw& draw, int target, const ColorTile& colors)
        : rule(draw.merger->targets[target]),
          constant(draw.merger->blend_constant),
          clamps(colors.is_clamped()) {}
};

/// Any equation and any write mask.
BlockColor blend_generally(const TargetMerge& merge, BlockColor source, BlockColor destination);

/// Changes the lanes of `color` that are covered.
TESSERA_INLINE void blend_into(BlockColor& color, const BlockColor& source, BlockMask covered,
                               const TargetMerge& merge) {
    using Mode = OutputMerger::Mode;
    const Mode mode = merge.rule.mode;
    if (mode == Mode::alpha || mode == Mode::additive) [[likely]] {
        const BlockFloat alpha = clamp(source[3], 0, 1);
        const BlockFloat behind = mode == Mode::alpha ? 1 - alpha : BlockFloat(1);
        for (int c = 0; c < 3; ++c)
            color[c] = select(covered, fma(color[c], behind, source[c] * alpha), color[c]);
        color[3] = select(covered, fma(1 - color[3], alpha, color[3]), color[3]);
    } else {
        const BlockColor result = blend_generally(merge, source, color);
        for (int c = 0; c < 4; ++c) color[c] = select(covered, result[c], color[c]);
    }
}

/// Writes shaded spans to a target, one after another, by the draw's rule for it.
void merge_spans(std::span<const Span> spans, const float* planes, std::size_t plane_size,
                 const TargetMerge& merge, ColorTile& colors);

}  // namespace tessera::detail::inline TESSERA_ISA
