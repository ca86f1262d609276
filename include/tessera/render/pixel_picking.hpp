#pragma once

#include <tessera/scene/picking.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What shows at the centre of one pixel, in a picture of this size; nothing for a pixel outside it.
/// It draws that pixel alone, as Outputs::ids would:
/// it sees through cut-outs, and finds lines and points too.
[[nodiscard]] std::optional<Pick> pick_pixel(const Stage& stage, const View& camera, glm::ivec2 size,
                                             glm::ivec2 pixel);

}  // namespace tessera
#pragma GCC visibility pop
