// Cel shading: Blinn-Phong, with N.L rounded up to one of a few bands or looked up in a ramp, and with the
// highlight either on or off. The edges get a slight slope,
// since multisampling smooths only those of triangles.
#include <algorithm>

#include <tessera/shaders/models.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten]] Vec3 shade_toon(const Surface& surface, const Lighting& lighting) {
    const Material& material = *surface.material;
    const auto bands = float(std::max(material.toon_bands, 1));
    const float sharpness = 1 / std::max(material.toon_softness, 1e-6f);
    const auto diffuse = [&](Float n_dot_l) {
        if (material.toon_ramp) {
            return sample_level(*material.toon_ramp.texture, {n_dot_l, 0.5f}, 0,
                                Sampler::bilinear(Wrap::clamp))
                .rgb();
        }
        const Float level = saturate(n_dot_l) * bands;
        return Vec3((floor(level) + saturate(fract(level) * std::max(sharpness / bands, 1.0f))) / bands);
    };

    const Vec3 specular = surface.specular();
    const Float shininess = surface.shininess();
    const Vec3 to_eye = surface.to_eye();
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Float gloss = pow(dot(surface.normal, normalize(light.direction + to_eye)), shininess);
        // Gloss changes much faster across a surface than N.L does, so its edge needs a gentler slope.
        const Vec3 highlight = specular * saturate((gloss - 0.5f) * (sharpness / 4));
        return Reflection{fma(surface.albedo, diffuse(light.n_dot_l), highlight), highlight};
    });
    return direct + glow_and_ambient(surface, lighting);
}

}  // namespace tessera::inline TESSERA_ISA
