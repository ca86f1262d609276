// Cook-Torrance as in the glTF 2.0 specification, appendix B: a specular lobe (microfacets.hpp) over a matte
// base. The extensions, in detail/pbr/, change that base or lie over it.
// Lights count pi times, so that a matte surface is as bright as under Blinn-Phong.
#include <optional>

#include <tessera/shaders/detail/pbr/anisotropy.hpp>
#include <tessera/shaders/detail/pbr/clearcoat.hpp>
#include <tessera/shaders/detail/pbr/diffuse_transmission.hpp>
#include <tessera/shaders/detail/pbr/iridescence.hpp>
#include <tessera/shaders/detail/pbr/sheen.hpp>
#include <tessera/shaders/detail/pbr/specular.hpp>
#include <tessera/shaders/detail/pbr/transmission.hpp>
#include <tessera/shaders/models/built_in.hpp>

namespace tessera {
namespace {

using detail::max_component;
using detail::PbrPoint;
using detail::Reflectance;
using detail::ThinFilm;

/// Models often keep occlusion in the spare channel of the metallic-roughness map, which saves a lookup.
bool shares_occlusion_map(const Material& material) {
    const TextureMap& a = material.occlusion_map;
    const TextureMap& b = material.metallic_roughness_map;
    return a && a.texture == b.texture && a.sampler == b.sampler && a.transform == b.transform &&
           a.uv_set == b.uv_set;
}

/// What the extensions change in the base.
struct PbrBase {
    Reflectance dielectric;
    /// Null if there is none.
    const ThinFilm* film = nullptr;
    /// The share of the light that enters which is scattered back, and does not pass through.
    Float opacity = 1;
    /// Whether the lights are samples of all that surrounds the point, as in a photo.
    bool is_traced = false;
};

struct BaseLight {
    Vec3 reflected;
    /// The share of light that gets past the specular lobe of a non-metal.
    Float enters;
    /// The share that the specular lobe reflects, if there are surroundings or they are traced.
    Vec3 gloss;
};

/// `lobe` reflects as much as a round one of `mean_roughness`.
template <class Lobe>
BaseLight base_layer(const PbrPoint& point, const PbrBase& base, const Lobe& lobe, Float mean_roughness,
                     const detail::EnvironmentLookup& lookup) {
    const Surface& surface = point.surface;
    // Lookups come first, so that the wait for them overlaps the arithmetic below.
    const LobeAlbedo single_scatter = lobe_albedo(point.n_dot_v, mean_roughness);
    const Surroundings* surroundings = point.lighting.surroundings;
    const Vec3 mirrored = prefiltered_radiance(point, lookup);
    const Vec3 irradiance = surroundings != nullptr && any(point.metallic < 1)
                                ? surroundings->irradiance(surface.position, surface.normal)
                                : Vec3(0);

    const Reflectance& dielectric = base.dielectric;
    const Reflectance blend{mix(dielectric.r0, surface.albedo, point.metallic),
                            mix(dielectric.r90, 1, point.metallic)};
    const Vec3 matte = surface.albedo * ((1 - point.metallic) * base.opacity);

    // The lobe loses the light that bounces between microfacets more than once. Under light from all around,
    // that is given back, or rough metal would look dull (Kulla and Conty, 2017, in Filament's short form).
    const Float lost = max(1 / (single_scatter.scale + single_scatter.bias) - 1, 0);
    const auto reflected = [&](Float r0, Float r90) {
        return fma(r0, single_scatter.scale, r90 * single_scatter.bias) * fma(r0, lost, 1);
    };
    const Float max_r0 = max_component(dielectric.r0);
    Float left_for_matte = 1 - reflected(max_r0, dielectric.r90);
    Vec3 gloss(0);
    Vec3 energy_compensation(1);
    if (surroundings != nullptr || base.is_traced) {
        gloss = per_component(reflected, dielectric.r0, Vec3(dielectric.r90));
        if (any(point.metallic > 0))
            gloss = mix(gloss, per_component(reflected, surface.albedo, Vec3(1)), point.metallic);
    }
    if (base.is_traced)
        energy_compensation =
            max(gloss / fma(blend.r0, single_scatter.scale, Vec3(fma(blend.r90, single_scatter.bias, 1e-9f))),
                Vec3(1));
    if (base.film != nullptr) {
        const ThinFilm::Change film =
            base.film->over_lobe(dot(normalize(lookup.direction), point.to_eye), single_scatter);
        const auto through_film = [&](const Reflectance& bare, const Vec3& change) {
            return saturate(per_component(reflected, bare.r0 + change, change + bare.r90));
        };
        gloss = through_film(dielectric, film.dielectric);
        left_for_matte = 1 - max_component(gloss);
        gloss = mix(gloss, through_film({surface.albedo, 1}, film.metal), point.metallic);
    }

    const Vec3 direct = sum_over_lights(surface, point.lighting, [&](const LightSample& light) {
        const Vec3 halfway = light.direction + point.to_eye;
        const Float v_dot_h = 0.5f * length(halfway);
        Vec3 fresnel = blend.at(v_dot_h);
        Float enters = mix(1 - max_r0, 1 - dielectric.r90, schlick_weight(v_dot_h));
        if (base.film != nullptr) {
            const ThinFilm::Change film = base.film->at(v_dot_h);
            fresnel += mix(film.dielectric, film.metal, point.metallic);
            enters = 1 - max_component(dielectric.at(v_dot_h) + film.dielectric);
        }
        // By Fresnel's term alone, as glTF has it, a surface seen edge-on would gain energy.
        enters = base.is_traced ? left_for_matte : min(enters, left_for_matte);
        if (base.is_traced) fresnel *= energy_compensation;
        const Vec3 highlight = fresnel * (lobe(light.direction, light.n_dot_l, halfway) * light.n_dot_l);
        return Reflection{fma(matte, enters * light.n_dot_l, highlight), highlight};
    });

    const Vec3 ambient = ambient_light(surface, point.lighting) * surface.albedo;
    Vec3 light = fma(ambient, mix(base.opacity, 1, point.metallic) * point.ambient_visibility, direct);
    if (surroundings != nullptr)
        light =
            fma(mirrored, gloss, fma(irradiance, matte * (left_for_matte * point.ambient_visibility), light));
    return {light, left_for_matte, gloss};
}

BaseLight isotropic_base_layer(const PbrPoint& point, const PbrBase& base) {
    const Vec3& normal = point.surface.normal;
    return base_layer(
        point, base, GgxLobe(normal, point.n_dot_v, point.roughness), point.roughness,
        detail::dominant_lookup(normal, point.to_eye, point.n_dot_v, point.roughness, point.metallic));
}

BaseLight anisotropic_base_layer(const PbrPoint& point, const PbrBase& base, const Pbr& layers) {
    const detail::AnisotropicLobe brushed = anisotropic_lobe(point, layers);
    return base_layer(point, base, brushed.lobe, base.is_traced ? brushed.mean_roughness : point.roughness,
                      brushed.lookup);
}

/// The compiler leaves out of base_layer whatever this base does not use.
PbrBase plain_base(const PbrPoint& point) { return {{Vec3(point.surface.material->fresnel_r0), 1}}; }

[[gnu::noinline, gnu::flatten]] Vec3 plain_anisotropic_base_layer(const PbrPoint& point, const Pbr& layers) {
    return anisotropic_base_layer(point, plain_base(point), layers).reflected;
}

bool changes_base(const Pbr& layers) {
    return layers.iridescence > 0 || layers.diffuse_transmission > 0 || layers.transmission > 0 ||
           detail::changes_reflectance(layers);
}

/// The base with all that extensions do to it. It is out of line, so that plain materials do not carry it.
[[gnu::noinline, gnu::flatten]] Vec3 extended_base_layer(const PbrPoint& point, const Pbr& layers) {
    const Surface& surface = point.surface;
    PbrBase base{.dielectric = detail::dielectric_reflectance(surface, layers),
                 .is_traced = point.lighting.is_traced};
    std::optional<ThinFilm> film;
    if (layers.iridescence > 0) base.film = &film.emplace(point, layers, base.dielectric);

    // Per unit of the light that enters.
    Vec3 from_behind(0);
    Float translucent = 0;
    if (layers.diffuse_transmission > 0) {
        translucent = detail::diffuse_transmission_share(surface, layers);
        from_behind = diffusely_transmitted_light(point, layers) * translucent;
    }
    Float glass = 0;
    // Where nothing will look through it, glass stays matte.
    if (layers.transmission > 0 && surface.transmission != nullptr) {
        glass = detail::transmission_share(surface, layers);
        from_behind *= 1 - glass;
    }
    base.opacity = (1 - translucent) * (1 - glass);

    const BaseLight light = layers.anisotropy > 0 ? anisotropic_base_layer(point, base, layers)
                                                  : isotropic_base_layer(point, base);
    const Float enters = light.enters * (1 - point.metallic);
    if (surface.transmission != nullptr)
        *surface.transmission = detail::transmission_of(surface, layers, point.roughness, enters * glass);
    if (Scattering* scattering = point.lighting.scattering) {
        scattering->matte = enters * base.opacity * max_component(surface.albedo);
        scattering->translucent = enters * translucent * (1 - glass);
        scattering->gloss.share = max_component(light.gloss);
        scattering->gloss.roughness = point.roughness;
        scattering->gloss.normal = surface.normal;
    }
    return fma(from_behind, enters, light.reflected);
}

/// The address of the Pbr that has default parameters. The code that first makes it is kept out of line, or
/// it would be flattened into the formula.
const void* default_pbr() {
    static const void* const object = []() __attribute__((noinline)) {
        return detail::built_in<Pbr>().object;
    }
    ();
    return object;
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
                         .ambient_visibility = occlusion * ambient_visibility(surface, lighting)};

    // Materials without layers all share the default model, so one comparison of addresses replaces a test of
    // each layer.
    const bool has_layers = this != default_pbr();
    const bool is_extended = (has_layers && changes_base(*this)) || lighting.is_traced;
    Vec3 light = is_extended      ? extended_base_layer(point, *this)
                 : anisotropy > 0 ? plain_anisotropic_base_layer(point, *this)
                                  : isotropic_base_layer(point, plain_base(point)).reflected;
    if (has_layers && sheen_color != glm::vec3(0)) light = under_sheen(point, *this, light);
    light += surface.emission();
    return clearcoat > 0 ? under_clearcoat(point, *this, light) : light;
}

template const detail::LaneModel& detail::built_in<Pbr>();

}  // namespace tessera
