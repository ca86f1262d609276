// Gouraud, "Continuous Shading of Curved Surfaces" (1971): light the vertices, and interpolate. Highlights
// and shadows are only as fine as the mesh. Colour maps are still read at each pixel;
// normal maps have no effect.
#pragma once

#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

/// Being pure lets the compiler drop the call from the stages that need only positions.
[[gnu::pure]] Lobes light_vertex(const Vec3& position, const Vec3& normal, const glm::vec4& eye,
                                 const Material& material, const Lighting& lighting) noexcept;

struct GouraudShader : SurfaceShader<carry_base_color> {
    struct Varyings {
        SurfaceShader::Varyings surface;
        Lobes front, back;
    };

    const Lighting* lighting = nullptr;
    /// False saves lighting the back faces, where they are culled.
    bool shows_back = true;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        const Vec3 position = SurfaceShader::vertex(in, out.surface);
        out.front = light_vertex(position, in.world_normal(), in.eye(), *material, *lighting);
        out.back = shows_back ? light_vertex(position, -in.world_normal(), in.eye(), *material, *lighting)
                              : out.front;
        return position;
    }

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        const Vec3 diffuse = select(in.front_facing(), in->front.diffuse, in->back.diffuse);
        const Vec3 highlight = select(in.front_facing(), in->front.highlight, in->back.highlight);
        return with_surface({in, in->surface}, [&](const Surface& surface) {
            // Outside its triangle, as a pixel's centre may be, interpolation can overshoot.
            const Vec3 direct = max(fma(diffuse, surface.albedo, highlight * surface.specular()), 0);
            return finished(direct + glow_and_ambient(surface, *lighting), surface, *lighting,
                            has_rims(*material));
        });
    }
};

}  // namespace tessera::inline TESSERA_ISA
