// The built-in shading models. Each is explained by its file under models/.
#pragma once

#include <tessera/shaders/lighting.hpp>

namespace tessera {

Vec3 shade_unlit(const Surface& surface, const Lighting& lighting);
Vec3 shade_normals(const Surface& surface, const Lighting& lighting);
Vec3 shade_blinn_phong(const Surface& surface, const Lighting& lighting);
Vec3 shade_pbr(const Surface& surface, const Lighting& lighting);

constexpr ShadingModel model_for(Shading shading) {
    switch (shading) {
        case Shading::unlit: return shade_unlit;
        case Shading::normals: return shade_normals;
        case Shading::pbr: return shade_pbr;
        default: return shade_blinn_phong;
    }
}

}  // namespace tessera
