// Phong, "Illumination for Computer Generated Pictures" (1975):
// albedo * N.L + specular * (R.V)^shininess, where R is the light's mirror image.
#include <tessera/shaders/models.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten]] Vec3 shade_phong(const Surface& surface, const Lighting& lighting) {
    // Mirroring the eye once gives the same angle as mirroring each light.
    const Vec3 mirrored_eye = reflect(-surface.to_eye(), surface.normal);
    const Float shininess = surface.shininess();
    const Lobes direct = sum_lobes(surface, lighting, [&](const LightSample& light) {
        return pow(dot(mirrored_eye, light.direction), shininess);
    });
    return fma(direct.diffuse, surface.albedo,
               fma(direct.highlight, surface.specular(), glow_and_ambient(surface, lighting)));
}

}  // namespace tessera::inline TESSERA_ISA
