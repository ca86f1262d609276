// The shader for models that need Interpolated::mesh_axes. The axes turn with each instance, so they are
// varyings.
#pragma once

#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

struct MeshAxesShader : SurfaceShader<base_color_varyings> {
    struct Varyings {
        SurfaceShader::Varyings surface;
        Flat<Affine> mesh_to_world;
    };

    const Lighting* lighting = nullptr;
    BoundModel model;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.mesh_to_world = in.transform();
        return SurfaceShader::vertex(in, out.surface);
    }

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        return with_surface({in, in->surface}, [&](Surface& surface) {
            surface.mesh_to_world = &in->mesh_to_world.value;
            return finished(model(surface, *lighting), surface, *lighting, has_rims(*material));
        });
    }
};

}  // namespace tessera::inline TESSERA_ISA
