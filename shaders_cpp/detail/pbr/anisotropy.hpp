// KHR_materials_anisotropy: the grooves of a brushed surface spread its reflections across them.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct BrushedLobe {
    AnisotropicGgxLobe lobe;
    Glance glance;
    /// That of a round lobe which reflects about as much.
    Float mean_roughness;
};

BrushedLobe brushed_lobe(const PbrPoint& point, const Pbr& layers);

}  // namespace tessera::detail::inline TESSERA_ISA
