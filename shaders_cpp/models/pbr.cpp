// Cook-Torrance as in the glTF 2.0 specification, appendix B: a specular lobe (microfacets.hpp) over a matte
// base, under an optional clear coat.
// Lights count pi times, so that a matte surface is as bright as under Blinn-Phong.
#include <algorithm>

#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/models/built_in.hpp>
#include <tessera/shaders/models/pbr.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera {
namespace {

/// A surface with its maps read.
struct PbrPoint {
    const Surface& surface;
    const Lighting& lighting;
    Vec3 to_eye;
    Float n_dot_v, metallic, roughness;
    /// The share of ambient light that arrives.
    Float unoccluded;
};

/// Models often keep occlusion in the spare channel of the metallic-roughness map, which saves a lookup.
bool shares_occlusion_map(const Material& material) {
    const TextureMap& a = material.occlusion_map;
    const TextureMap& b = material.metallic_roughness_map;
    return a && a.texture == b.texture && a.sampler == b.sampler && a.transform == b.transform &&
           a.uv_set == b.uv_set;
}

/// The surroundings as a surface mirrors them. The rougher it is, the more its lobe leans to the normal.
Vec3 glossy_reflection(const PbrPoint& point, const Vec3& normal, Float roughness) {
    const Vec3 direction = mix(reflect(-point.to_eye, normal), normal, square(roughness));
    return point.lighting.surroundings->reflection(point.surface.position, direction, roughness);
}

/// Everything below the coat. The surroundings are mirrored in `mirror_normal`.
template <class Lobe>
Vec3 base_layer(const PbrPoint& point, const Lobe& lobe, const Vec3& mirror_normal) {
    const Surface& surface = point.surface;
    // These come first, so that the wait for their texels overlaps the arithmetic below.
    const Surroundings* surroundings = point.lighting.surroundings;
    const Vec3 mirrored =
        surroundings != nullptr ? glossy_reflection(point, mirror_normal, point.roughness) : Vec3(0);
    const Vec3 irradiance = surroundings != nullptr && any(point.metallic < 1)
                                ? surroundings->irradiance(surface.position, surface.normal)
                                : Vec3(0);

    const glm::vec3& dielectric_r0 = surface.material->fresnel_r0;
    const Vec3 r0 = mix(Vec3(dielectric_r0), surface.albedo, point.metallic);
    const Vec3 matte = surface.albedo * (1 - point.metallic);

    // The lobe loses the light that bounces between mirrors more than once. Under light from all around, that
    // is given back, or rough metal would look dull (Kulla and Conty, 2017, in Filament's short form).
    const LobeAlbedo once = lobe_albedo(point.n_dot_v, point.roughness);
    const Float lost = max(1 / (once.scale + once.bias) - 1, 0);
    const auto reflected = [&](Float head_on) {
        return fma(head_on, once.scale, once.bias) * fma(head_on, lost, 1);
    };
    const float strongest_r0 = std::max({dielectric_r0.x, dielectric_r0.y, dielectric_r0.z});
    const Float left_for_matte = 1 - reflected(strongest_r0);

    const Vec3 direct = sum_over_lights(surface, point.lighting, [&](const LightSample& light) {
        const Vec3 halfway = light.direction + point.to_eye;
        const Float grazing = schlick_weight(0.5f * length(halfway));
        // By Fresnel's term alone, as glTF has it, a surface seen edge-on would gain energy.
        const Float enters = min((1 - strongest_r0) * (1 - grazing), left_for_matte);
        const Vec3 highlight =
            mix(r0, Vec3(1), grazing) * (lobe(light.direction, light.n_dot_l, halfway) * light.n_dot_l);
        return Reflection{fma(matte, enters * light.n_dot_l, highlight), highlight};
    });

    Vec3 around = ambient_light(surface, point.lighting) * surface.albedo;
    if (surroundings != nullptr) {
        Vec3 gloss = per_component(reflected, Vec3(dielectric_r0));
        if (any(point.metallic > 0))
            gloss = mix(gloss, per_component(reflected, surface.albedo), point.metallic);
        around = fma(mirrored, gloss, fma(irradiance, matte * left_for_matte, around));
    }
    return fma(around, point.unoccluded, direct + surface.emission());
}

/// KHR_materials_anisotropy.
[[gnu::noinline, gnu::flatten]] Vec3 brushed_base_layer(const PbrPoint& point, const Pbr& layers) {
    const Surface& surface = point.surface;
    const Material& material = *surface.material;
    const Vec3 map = layers.anisotropy_map ? surface.read(layers.anisotropy_map).xyz() : Vec3(1, 0.5f, 1);
    const Float anisotropy = saturate(map.z * layers.anisotropy);
    const Vec2 mapped = fma(map.xy(), 2, Vec2(-1));
    const Float turns = layers.anisotropy_rotation / 360;
    const Vec2 direction = fma(mapped, cos_turns(turns), Vec2(-mapped.y, mapped.x) * sin_turns(turns));

    // glTF has one tangent frame, that of the normal map's coordinates, whichever set the directions are in.
    const TangentFrame frame =
        surface.frame_for(material.normal_map ? material.normal_map : layers.anisotropy_map);
    const Vec3& n = surface.normal;
    const Vec3 across = cross(n, fma(frame.tangent, direction.x, frame.bitangent * direction.y));
    // Without texture coordinates there is no tangent, and the grooves run around the Y axis.
    const Vec3 around_y = select(abs(n.y) < 1, Vec3(n.z, 0, -n.x), Vec3(1, 0, 0));
    const Vec3 bitangent = normalize(select(dot(across, across) > 1e-12f, across, around_y));
    const AnisotropicGgxLobe lobe(cross(bitangent, n), bitangent, n, point.to_eye, point.roughness,
                                  anisotropy);

    // The blurred surroundings are round, so the streaks come from mirroring them as a groove would.
    const Vec3 groove_normal = fma(bitangent, -dot(bitangent, point.to_eye), point.to_eye);
    const Float plain = square(square(1 - anisotropy * (1 - point.roughness)));
    return base_layer(point, lobe, normalize(mix(groove_normal, n, plain)));
}

/// KHR_materials_clearcoat: a varnish with its own normal, which takes its Fresnel share of the light.
[[gnu::noinline, gnu::flatten]] Vec3 under_clearcoat(const PbrPoint& point, const Pbr& layers,
                                                     const Vec3& base) {
    const Surface& surface = point.surface;
    const Vec3 normal = surface.mapped_normal(layers.clearcoat_normal_map, layers.clearcoat_normal_scale);
    const Float n_dot_v = view_cosine(normal, point.to_eye);
    const Float roughness =
        saturate(surface.read(layers.clearcoat_roughness_map).y * layers.clearcoat_roughness);

    const GgxLobe lobe(normal, n_dot_v, roughness);
    // A light can face the coat where it does not face the base.
    Surface varnish = surface;
    varnish.normal = normal;
    Vec3 coat = sum_over_lights(varnish, point.lighting, [&](const LightSample& light) {
        const Vec3 halfway = light.direction + point.to_eye;
        const Vec3 highlight(lobe(light.direction, light.n_dot_l, halfway) * light.n_dot_l);
        return Reflection{highlight, highlight};
    });
    if (point.lighting.surroundings != nullptr)
        coat = fma(glossy_reflection(point, normal, roughness), point.unoccluded, coat);

    const Float amount = saturate(surface.read(layers.clearcoat_map).x * layers.clearcoat);
    return mix(base, coat, amount * mix(Float(0.04f), 1, schlick_weight(n_dot_v)));
}

}  // namespace

[[gnu::flatten]] Vec3 Pbr::operator()(const Surface& surface, const Lighting& lighting) const {
    const Material& material = *surface.material;
    const Vec4 map = surface.read(material.metallic_roughness_map);
    const Float occlusion = shares_occlusion_map(material) ? mix(Float(1), map.x, material.occlusion_strength)
                                                           : surface.occlusion();
    const Vec3 to_eye = surface.to_eye();
    const PbrPoint point{.surface = surface,
                         .lighting = lighting,
                         .to_eye = to_eye,
                         .n_dot_v = view_cosine(surface.normal, to_eye),
                         .metallic = saturate(map.z * material.metallic),
                         .roughness = saturate(map.y * material.roughness),
                         .unoccluded = occlusion * ambient_visibility(surface, lighting)};

    const Vec3 base =
        anisotropy > 0
            ? brushed_base_layer(point, *this)
            : base_layer(point, GgxLobe(surface.normal, point.n_dot_v, point.roughness), surface.normal);
    return clearcoat > 0 ? under_clearcoat(point, *this, base) : base;
}

template const detail::LaneModel& detail::built_in<Pbr>();

}  // namespace tessera
