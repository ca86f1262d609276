// Both rims grow as a surface turns edge-on, with 1 - N.V.
//
//   Fresnel rim:  colour * (1 - N.V)^power, whatever the lights.
//   Lit rim:      light * ((1 - saturate(-N.L)) * (1 - N.V))^power. It wraps round onto the unlit side,
//                 as fuzz lit from behind does, and so must ignore shadows.
#include <tessera/shaders/detail/rims.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten, gnu::noinline]] Vec3 rim_light(const Surface& surface, const Lighting& lighting) {
    const Material& material = *surface.material;
    const Float edge_on = 1 - saturate(dot(surface.normal, surface.to_eye()));
    const Vec3 glow = material.fresnel_rim * pow(edge_on, material.fresnel_rim_power);
    if (material.rim == glm::vec3(0)) return glow;

    Vec3 sum(0);
    for_each_light(surface.position, lighting, [&](const PreparedLight& light) {
        const LightSample sample = light.arriving_at(surface.position, surface.normal);
        const Float rim = pow((1 - saturate(-sample.n_dot_l)) * edge_on, material.rim_power);
        sum = fma(light.tint_at(surface.position) * light.radiance, rim * sample.strength, sum);
    });
    return fma(sum, material.rim, glow);
}

}  // namespace tessera::inline TESSERA_ISA
