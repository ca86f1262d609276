// The shader for models that need Interpolated::vertex_light.
#pragma once

#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

/// What Surface::vertex_light would be if a vertex lay at this point.
Lobes light_point(const Surface& surface, const Lighting& lighting);

/// Being pure lets the compiler drop the call from the stages that need only positions.
[[gnu::pure]] Lobes light_vertex(const Vec3& position, const Vec3& normal, const glm::vec4& eye,
                                 const Material& material, const Lighting& lighting) noexcept;

struct VertexLightShader : SurfaceShader<base_color_varyings> {
    struct Varyings {
        SurfaceShader::Varyings surface;
        Lobes front, back;
    };

    const Lighting* lighting = nullptr;
    BoundModel model;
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
        const Lobes light{select(in.front_facing(), in->front.diffuse, in->back.diffuse),
                          select(in.front_facing(), in->front.highlight, in->back.highlight)};
        return with_surface({in, in->surface}, [&](Surface& surface) {
            surface.vertex_light = &light;
            return finished(model(surface, *lighting), surface, *lighting, has_rims(*material));
        });
    }
};

}  // namespace tessera::inline TESSERA_ISA
