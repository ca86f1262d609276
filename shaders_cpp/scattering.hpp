// Where a surface sends the light that it receives. A photo asks this of a model, through
// Lighting::scattering, before it aims its rays.
#pragma once

#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// It arrives filled with a guess from the material's roughness and shininess, which a model may leave alone.
struct Scattering {
    /// A GGX lobe, as in microfacets.hpp.
    struct Gloss {
        Float share;
        Float roughness;
        Vec3 normal;
        /// As in AnisotropicGgxLobe. The tangent counts only where the anisotropy is above 0.
        Float anisotropy = 0;
        Vec3 tangent{0};
    };

    /// About how much light each lobe reflects. The model's own formula gives the picture, so a poor
    /// estimate here costs only noise.
    Float matte;
    /// Matte light that leaves on the far side.
    Float translucent = 0;
    Gloss gloss;
    Gloss coat{0, 1, Vec3(0)};
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
