#include <tessera/shaders/detail/pbr/diffuse_transmission.hpp>

namespace tessera::detail::inline TESSERA_ISA {

Float diffuse_transmission_share(const Surface& surface, const Pbr& layers) {
    return saturate(surface.read(layers.diffuse_transmission_map).w * layers.diffuse_transmission);
}

[[gnu::noinline, gnu::flatten]] Vec3 diffusely_transmitted_light(const PbrPoint& point, const Pbr& layers) {
    // Shadows are looked up a little along the vertex normal, so with that reversed the back does not shade
    // itself.
    Surface back = point.surface;
    back.normal = -back.normal;
    back.vertex_normal = -back.vertex_normal;
    const Vec3 direct =
        sum_over_lights(back, point.lighting, [](const LightSample& light) { return light.n_dot_l; });
    const Vec3 color =
        point.surface.read(layers.diffuse_transmission_color_map, layers.diffuse_transmission_color);
    return (direct + indirect_diffuse(point, back.normal)) * color;
}

}  // namespace tessera::detail::inline TESSERA_ISA
