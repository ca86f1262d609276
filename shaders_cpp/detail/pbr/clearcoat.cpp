#include <optional>

#include <tessera/shaders/detail/pbr/clearcoat.hpp>

namespace tessera::detail::inline TESSERA_ISA {

[[gnu::noinline, gnu::flatten]] Vec3 under_clearcoat(const PbrPoint& point, const Pbr& layers,
                                                     const Vec3& base) {
    const Surface& surface = point.surface;
    const Vec3 normal = surface.mapped_normal(layers.clearcoat_normal_map, layers.clearcoat_normal_scale);
    const Float n_dot_v = view_cosine(normal, point.to_eye);
    const Float roughness =
        saturate(surface.read(layers.clearcoat_roughness_map).y * layers.clearcoat_roughness);

    const Vec3 mirrored =
        prefiltered_radiance(point, dominant_lookup(normal, point.to_eye, n_dot_v, roughness, 0));
    const GgxLobe lobe(normal, n_dot_v, roughness);
    // A light can face the coat where it does not face the base.
    std::optional<Surface> varnish;
    const Vec3 apart = normal - surface.normal;
    if (any(max_component(abs(apart)) > 0)) varnish.emplace(surface).normal = normal;
    Vec3 coat = sum_over_lights(varnish ? *varnish : surface, point.lighting, [&](const LightSample& light) {
        const Vec3 halfway = light.direction + point.to_eye;
        const Vec3 highlight(lobe(light.direction, light.n_dot_l, halfway) * light.n_dot_l);
        return Reflection{highlight, highlight};
    });
    if (point.lighting.is_traced) [[unlikely]] {
        // The lights are then samples of the surroundings, so the coat must lose none between its
        // microfacets.
        const LobeAlbedo single_scatter = lobe_albedo(n_dot_v, roughness);
        coat /= single_scatter.scale + single_scatter.bias;
    }

    const Float amount = saturate(surface.read(layers.clearcoat_map).x * layers.clearcoat);
    const Float share = amount * mix(Float(0.04f), 1, schlick_weight(n_dot_v));
    dim_lower_layers(point, 1 - share);
    if (Scattering* scattering = point.lighting.scattering) [[unlikely]]
        scattering->coat = {share, roughness, normal};
    return mix(base, coat + mirrored, share);
}

}  // namespace tessera::detail::inline TESSERA_ISA
