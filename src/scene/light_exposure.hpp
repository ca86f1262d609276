#pragma once

#include <tessera/scene/stage.hpp>

namespace tessera::detail {

/// What the models' own lights are multiplied by, as a camera's light meter would choose. It is exactly 1
/// if they suit a display as they are, or if the scene has lights or an exposure of its own.
double model_light_gain(const Scene& scene, const Stage& stage);

}  // namespace tessera::detail
