// Cook-Torrance as in the glTF 2.0 specification, appendix B: the GGX distribution, height-correlated
// Smith visibility and Schlick's Fresnel term. The result is multiplied by pi, so that a matte surface
// is as bright as under Blinn-Phong.
#include <tessera/shaders/models.hpp>

namespace tessera {

[[gnu::flatten]] Vec3 shade_pbr(const Surface& surface, const Lighting& lighting) {
    const Material& material = *surface.material;
    const Vec4 map = surface.read(material.metallic_roughness_map);
    const Float metallic = saturate(map.z * material.metallic);
    // A perfect mirror would show a point light in no pixel at all.
    const Float alpha_squared = square(square(clamp(map.y * material.roughness, 0.045f, 1)));
    const Vec3 r0 = mix(Vec3(material.fresnel_r0), surface.albedo, metallic);
    const Vec3 matte = surface.albedo * (1 - metallic) * (1 - Vec3(material.fresnel_r0));

    const Vec3 to_eye = surface.to_eye();
    const Float n_dot_v = max(dot(surface.normal, to_eye), 1e-4f);
    const auto smith_root = [&](Float cosine) { return sqrt(mix(square(cosine), 1, alpha_squared)); };
    const Float view_root = smith_root(n_dot_v);

    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Vec3 halfway = normalize(light.direction + to_eye);
        // 1 - (N.H)^2 as a cross product keeps its precision at the centre of a tight highlight.
        const Vec3 tilt = cross(surface.normal, halfway);
        const Float spread = mix(dot(tilt, tilt), 1, alpha_squared);
        const Float masking = fma(light.n_dot_l, view_root, n_dot_v * smith_root(light.n_dot_l));
        const Float lobe = 0.5f * alpha_squared / (square(spread) * masking);
        const Float away = 1 - saturate(dot(to_eye, halfway));
        const Float grazing = square(square(away)) * away;
        return fma(mix(r0, Vec3(1), grazing), lobe, matte * (1 - grazing)) * light.n_dot_l;
    });
    return direct + glow_and_ambient(surface, lighting);
}

}  // namespace tessera
