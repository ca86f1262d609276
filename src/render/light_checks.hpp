#pragma once

#include <span>

#include <tessera/shaders/light.hpp>

namespace tessera::detail {

/// Throws Error, naming the light and the value, if one cannot be drawn or their shadow maps are too large.
void check_lights(std::span<const Light> lights);

}  // namespace tessera::detail
