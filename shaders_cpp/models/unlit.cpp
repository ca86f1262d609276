#include <tessera/shaders/models.hpp>

namespace tessera::inline TESSERA_ISA {

Vec3 shade_unlit(const Surface& surface, const Lighting& /*lighting*/) { return surface.albedo; }

}  // namespace tessera::inline TESSERA_ISA
