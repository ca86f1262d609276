// Blinn-Phong with two steps towards physics. The factor (m + 8) / 8 makes a highlight brighter as it
// narrows, so that it holds the same energy, and Schlick's Fresnel term strengthens it at grazing angles:
//
//   s = F * (m + 8) / 8 * (N.H)^m,   m = 256 * (1 - roughness),   F = R0 + (1 - R0) * (1 - L.H)^5
//
// s can far exceed 1, so s / (s + 1) brings it into a display's range.
#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

struct FresnelBlinnPhong {
    static constexpr auto name = "fresnel-blinn-phong";
    using BuiltIn = FresnelBlinnPhong;
    static constexpr ModelNeeds needs{.interpolated = Interpolated::nothing_more};
    static constexpr std::array material_keys{"albedo", "roughness", "fresnel_r0", "reflection"};

    [[gnu::flatten]] Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        const Material& material = *surface.material;
        const Float m =
            256 * saturate(1 - surface.read(material.metallic_roughness_map).y * material.roughness);
        const Vec3 to_eye = surface.to_eye();
        const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
            const Vec3 halfway = normalize(light.direction + to_eye);
            const Vec3 fresnel =
                mix(Vec3(material.fresnel_r0), Vec3(1), schlick_weight(dot(light.direction, halfway)));
            const Vec3 s = fresnel * (fma(m, 0.125f, 1) * pow(max(dot(surface.normal, halfway), 1e-30f), m));
            const Vec3 highlight = s / (s + 1) * light.n_dot_l;
            return Reflection{fma(surface.albedo, light.n_dot_l, highlight), highlight};
        });
        return direct + glow_and_ambient(surface, lighting);
    }
};

template const detail::LaneModel& detail::built_in<FresnelBlinnPhong>();

}  // namespace tessera
