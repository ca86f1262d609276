#include <tessera/shaders/models.hpp>

namespace tessera {

Vec3 shade_unlit(const Surface& surface, const Lighting& /*lighting*/) { return surface.albedo; }

}  // namespace tessera
