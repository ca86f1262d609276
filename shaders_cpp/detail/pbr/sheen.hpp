// KHR_materials_sheen: fibres that stand up from cloth catch the light at grazing angles.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// `base` is the light that the layers below send to the eye.
Vec3 under_sheen(const PbrPoint& point, const Pbr& layers, const Vec3& base);

}  // namespace tessera::detail::inline TESSERA_ISA
