#pragma once

#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Lighting::depth_cue for the stage's bare point clouds; zero if there are none.
glm::vec4 fit_depth_cue(const Stage& stage, const View& view);

}  // namespace tessera::detail::inline TESSERA_ISA
