// Works out, once for each draw as it is recorded, the quickest way to draw it that gives the right picture.
#pragma once

#include <tessera/pipeline/detail/draw.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Whether the state asks for nothing that `plain_merger` does not do.
bool has_plain_merger(const DrawState& state);

OutputMerger merger_for(const Draw& draw, const DrawState& state, const PassSetup& setup);

/// Fills in the rest of a draw that has its mesh, program and merger.
void plan_draw(Draw& draw, const DrawState& state, const PassSetup& setup, int target_count);

/// Whether two consecutive draws can be in one group.
bool can_share_group(const Draw& a, const Draw& b);

/// Whether it is shaded after rasterizing, replaces colours whole and uses no stencil.
inline bool is_plain_opaque(const Draw& draw) {
    return draw.path == DrawPath::deferred && draw.merger == &plain_merger;
}

}  // namespace tessera::detail::inline TESSERA_ISA
