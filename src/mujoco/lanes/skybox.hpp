// The sky, and the haze on the horizon.
#pragma once

#include <tessera/pipeline/pass.hpp>

#include "mujoco/assets.hpp"
#include "mujoco/primitives.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

/// MuJoCo's sky is a cylinder around the eye, short of the far plane, which hides whatever lies beyond it.
class Skybox {
public:
    /// After the opaque geoms.
    void draw(Pass& pass, const World& world, const Assets& assets);

private:
    void draw_haze(Pass& pass, const World& world, float distance);

    Primitives primitives_;
    std::optional<Mesh> haze_;
    /// The slices and the width that it was made with.
    std::pair<int, float> haze_shape_;
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
