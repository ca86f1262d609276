#pragma once

#include <tessera/shaders/surface.hpp>

namespace tessera::inline TESSERA_ISA {

/// How a surface with Material::reflection mirrors its surroundings: it reflects fresnel * strength of them,
/// blurred by `roughness`.
struct Mirroring {
    Vec3 fresnel;
    Float strength;
    Float roughness;
};

Mirroring mirroring_of(const Surface& surface);

}  // namespace tessera::inline TESSERA_ISA
