// A mirror image for the models that are not physically based: one lookup along reflect(-V, N),
// weighted by Fresnel and by smoothness.
#include <tessera/shaders/lighting.hpp>
#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::inline TESSERA_ISA {

Vec3 mirror_image(const Surface& surface, const Surroundings& surroundings) {
    const Material& material = *surface.material;
    const Float roughness = saturate(surface.read(material.metallic_roughness_map).y * material.roughness);
    const Vec3 to_eye = surface.to_eye();
    const Vec3 fresnel = mix(Vec3(material.fresnel_r0), Vec3(1), schlick_weight(dot(surface.normal, to_eye)));
    return surroundings.reflection(surface.position, reflect(-to_eye, surface.normal), roughness) * fresnel *
           ((1 - roughness) * material.reflection);
}

}  // namespace tessera::inline TESSERA_ISA
