// KHR_materials_clearcoat: a varnish with its own normal, which takes its Fresnel share of the light.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// `base` is the light that the layers below send to the eye, their glow included.
Vec3 under_clearcoat(const PbrPoint& point, const Pbr& layers, const Vec3& base);

}  // namespace tessera::detail::inline TESSERA_ISA
