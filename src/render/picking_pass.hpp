#pragma once

#include <tessera/render/pixel_picking.hpp>

namespace tessera::detail {

/// pick_pixel, in one instruction set.
template <InstructionSet Set>
std::optional<Pick> run_picking_pass(const Stage& stage, const View& camera, glm::ivec2 size,
                                     glm::ivec2 pixel);

}  // namespace tessera::detail
