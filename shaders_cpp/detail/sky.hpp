// The environment as a backdrop. It lies on the far plane, so the depth test keeps it to the pixels that
// nothing else covers, and only those are shaded.
#pragma once

#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::inline TESSERA_ISA {

/// Call it after the opaque draws and before the blended ones. `blur` is a roughness, from 0 to 1.
/// `tone_mapping_gain` is as in Lighting.
void draw_sky(Pass& pass, const PlacedCubeMap& sky, float blur = 0,
              std::optional<float> tone_mapping_gain = {});

}  // namespace tessera::inline TESSERA_ISA
