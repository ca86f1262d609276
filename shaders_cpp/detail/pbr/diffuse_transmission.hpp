// KHR_materials_diffuse_transmission: light that a leaf or a lampshade scatters out of its far side.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// The share of the scattered light that passes through.
Float diffuse_transmission_share(const Surface& surface, const Pbr& layers);

/// What the eye would see if all the light that reaches the back passed through.
Vec3 diffusely_transmitted_light(const PbrPoint& point, const Pbr& layers);

}  // namespace tessera::detail::inline TESSERA_ISA
