#include <tessera/shaders/models.hpp>

namespace tessera::inline TESSERA_ISA {

/// The world-space normal as a linear colour: -1 is black and 1 is full.
Vec3 shade_normals(const Surface& surface, const Lighting& /*lighting*/) {
    return fma(surface.normal, 0.5f, Vec3(0.5f));
}

}  // namespace tessera::inline TESSERA_ISA
