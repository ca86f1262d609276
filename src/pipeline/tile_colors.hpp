#pragma once

#include "pipeline/blend_equation.hpp"
#include "pipeline/shade_batch.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// All of a pass's colour targets over one tile. Only those that have an image are in use.
using TileColors = std::array<ColorTile, max_targets>;

/// Writes the outputs that `batch` holds for one draw's spans to every target.
inline void merge_outputs(const Pass& pass, const Draw& draw, std::span<const Span> spans,
                          const ShadeBatch& batch, TileColors& colors) {
    if (spans.empty()) return;
    for (int i = 0; i < pass.target_count(); ++i) {
        if (pass.setup().targets[i].image)
            merge_spans(spans, batch.planes_of(i), batch.plane_size(), {draw, i, colors[i]}, colors[i]);
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
