#pragma once

#include <tessera/shaders/light.hpp>

namespace tessera::detail {

/// The shadow of an automatic light, which stands for a photographer's soft box. At fast quality only the key
/// light has one, and only over a ground. In a photo they all do.
inline constexpr ShadowSettings soft_box_shadow{.size = 256, .disc_radius = 8, .disc_taps = 32};

}  // namespace tessera::detail
