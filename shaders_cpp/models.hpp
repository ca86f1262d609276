// The built-in shading models. Each is explained by its file under models/.
#pragma once

#include <tessera/shaders/lighting.hpp>

namespace tessera::inline TESSERA_ISA {

Vec3 shade_unlit(const Surface& surface, const Lighting& lighting);
Vec3 shade_normals(const Surface& surface, const Lighting& lighting);
Vec3 shade_blinn_phong(const Surface& surface, const Lighting& lighting);
Vec3 shade_pbr(const Surface& surface, const Lighting& lighting);
Vec3 shade_phong(const Surface& surface, const Lighting& lighting);
Vec3 shade_fresnel_blinn_phong(const Surface& surface, const Lighting& lighting);
Vec3 shade_hair(const Surface& surface, const Lighting& lighting);
Vec3 shade_toon(const Surface& surface, const Lighting& lighting);

/// For lines and points without normals, which no light can shade.
Vec3 shade_without_normals(const Surface& surface, const Lighting& lighting);
Vec3 shade_depth_cued(const Surface& surface, const Lighting& lighting);

/// Gouraud shading needs a shader of its own (models/gouraud.hpp); for each pixel, it is Blinn-Phong.
constexpr ShadingModel model_for(Shading shading) {
    switch (shading) {
        case Shading::unlit: return shade_unlit;
        case Shading::normals: return shade_normals;
        case Shading::pbr: return shade_pbr;
        case Shading::phong: return shade_phong;
        case Shading::fresnel_blinn_phong: return shade_fresnel_blinn_phong;
        case Shading::hair: return shade_hair;
        case Shading::toon: return shade_toon;
        default: return shade_blinn_phong;
    }
}

}  // namespace tessera::inline TESSERA_ISA
