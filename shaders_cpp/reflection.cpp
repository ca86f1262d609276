// A mirror image for the models that are not physically based: one lookup along reflect(-V, N),
// weighted by Fresnel and by smoothness.
#include <tessera/shaders/detail/mirroring.hpp>
#include <tessera/shaders/lighting.hpp>
#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::inline TESSERA_ISA {

Mirroring mirroring_of(const Surface& surface) {
    const Material& material = *surface.material;
    const Float roughness = saturate(surface.read(material.metallic_roughness_map).y * material.roughness);
    const Float grazing = schlick_weight(dot(surface.normal, surface.to_eye()));
    return {mix(Vec3(material.fresnel_r0), Vec3(1), grazing), (1 - roughness) * material.reflection,
            roughness};
}

[[gnu::flatten]] Vec3 mirror_image(const Surface& surface, const Surroundings& surroundings) {
    const Mirroring mirroring = mirroring_of(surface);
    const Vec3 direction = reflect(-surface.to_eye(), surface.normal);
    return surroundings.reflection(surface.position, direction, mirroring.roughness) * mirroring.fresnel *
           mirroring.strength;
}

}  // namespace tessera::inline TESSERA_ISA
