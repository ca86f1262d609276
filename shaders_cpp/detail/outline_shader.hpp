// An outline by the inverted hull: draw the mesh again, swollen along its normals, and keep only the back
// faces. The mesh itself hides them, except for a band round its silhouette.
// It needs smooth normals to stay closed.
#pragma once

#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

/// Draw it with Cull::front.
struct OutlineShader : SurfaceShader<base_color_varyings> {
    /// Negative, for no bound: the swelling grows with distance.
    static constexpr float max_displacement = -1;
    /// The height in pixels of the picture that Material::outline_width is meant for.
    static constexpr float nominal_height = 720;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        const Vec3 position = SurfaceShader::vertex(in, out);
        const View& view = in.view();
        const Float distance =
            view.is_orthographic() ? Float(1) : max(-(view.world_to_view * Vec4(position, 1)).z, 0);
        const float pixel_size = 2 / (view.view_to_clip[1][1] * nominal_height);
        return fma(in.world_normal(), distance * (pixel_size * material->outline_width), position);
    }

    [[nodiscard]] TESSERA_INLINE Vec3 fragment(const Fragment<Varyings>& /*in*/) const {
        return material->outline_color;
    }
};

}  // namespace tessera::inline TESSERA_ISA
