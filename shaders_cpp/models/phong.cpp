// Phong, "Illumination for Computer Generated Pictures" (1975):
// albedo * N.L + specular * (R.V)^shininess, where R is the light's mirror image.
#include <tessera/shaders/models.hpp>

namespace tessera {

[[gnu::flatten]] Vec3 shade_phong(const Surface& surface, const Lighting& lighting) {
    const Vec3 specular = surface.specular();
    // Mirroring the eye once gives the same angle as mirroring each light.
    const Vec3 mirrored_eye = reflect(-surface.to_eye(), surface.normal);
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Vec3 highlight =
            specular * pow(dot(mirrored_eye, light.direction), surface.material->shininess);
        return Reflection{fma(surface.albedo, light.n_dot_l, highlight), highlight};
    });
    return direct + glow_and_ambient(surface, lighting);
}

}  // namespace tessera
