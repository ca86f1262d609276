// Toon shading of a face. True normals cast ugly shapes there, so an artist draws the shadow for several
// angles of the light, and blends the drawings' signed distance fields into one map of
// when each point goes dark.
#pragma once

#include <tessera/shaders/material_shader.hpp>

namespace tessera::inline TESSERA_ISA {

/// `forward` and `right` are the head's unit axes in the world.
Vec3 shade_toon_face(const Surface& surface, const Lighting& lighting, const Vec3& forward,
                     const Vec3& right);

/// The head's axes turn with each instance, so they are varyings.
struct ToonFaceShader : SurfaceShader<carry_base_color> {
    struct Varyings {
        SurfaceShader::Varyings surface;
        Flat<Vec3> forward, right;
    };

    const Lighting* lighting = nullptr;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.forward = normalize(in.transform().direction(material->face_forward));
        out.right = normalize(in.transform().direction(material->face_right));
        return SurfaceShader::vertex(in, out.surface);
    }

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        return with_surface({in, in->surface}, [&](const Surface& surface) {
            return finished(shade_toon_face(surface, *lighting, in->forward.value, in->right.value), surface,
                            *lighting, has_rims(*material));
        });
    }
};

}  // namespace tessera::inline TESSERA_ISA
