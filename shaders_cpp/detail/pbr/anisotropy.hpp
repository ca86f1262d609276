// KHR_materials_anisotropy: the grooves of a brushed surface spread its reflections across them.
#pragma once

#include <tessera/shaders/detail/pbr/point.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct AnisotropicLobe {
    AnisotropicGgxLobe lobe;
    EnvironmentLookup lookup;
    /// The roughness of an isotropic lobe which reflects about as much.
    Float mean_roughness;
};

TESSERA_INLINE AnisotropicLobe anisotropic_lobe(const PbrPoint& point, const Pbr& layers) {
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
    const Vec3 tangent = cross(bitangent, n);
    const AnisotropicGgxLobe lobe(tangent, bitangent, n, point.to_eye, point.roughness, anisotropy);
    if (Scattering* scattering = point.lighting.scattering) [[unlikely]] {
        scattering->gloss.anisotropy = anisotropy;
        scattering->gloss.tangent = tangent;
    }

    // The blurred surroundings are round, so a round lobe of the same area stands in. Its direction leans to
    // the normal further along the tangent than across it, which draws reflections out into streaks.
    const Float narrow = square(point.roughness);
    const Float wide = mix(narrow, 1, square(anisotropy));
    const Float lean_along = mix(narrow, 1, square(anisotropy) * (2 - square(anisotropy)));
    const Vec3 leaning = fma(tangent, dot(tangent, point.to_eye) * (lean_along - 1),
                             fma(bitangent, dot(bitangent, point.to_eye) * (narrow - 1),
                                 n * mix(point.n_dot_v, 1, mix(narrow, wide, 0.2f))));
    const Float roughness = sqrt(sqrt(wide * ggx_alpha(point.roughness)));
    return {lobe, {leaning, oblique_roughness(roughness, point.n_dot_v)}, sqrt(0.5f * (narrow + wide))};
}

}  // namespace tessera::detail::inline TESSERA_ISA
