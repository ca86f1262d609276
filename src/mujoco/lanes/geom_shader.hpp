// The shader of every geom in a colour picture.
#pragma once

#include "mujoco/lanes/cube_texture.hpp"
#include "mujoco/lanes/vertex_lighting.hpp"
#include "mujoco/layout.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

/// Linear in the distance along the view axis.
struct Fog {
    bool is_on = false;
    float start = 0, end = 1;
    glm::vec3 color{0};

    [[nodiscard]] TESSERA_INLINE Vec3 over(const Vec3& surface, const Pixel& pixel) const {
        if (!is_on) return surface;
        const View& view = pixel.view();
        const Float distance = view.is_orthographic() ? view.distance_at(pixel.depth()) : pixel.clip_w();
        return mix(Vec3(color), surface, saturate((end - distance) / (end - start)));
    }
};

/// What a mirror adds to its own colour.
struct MirrorImage {
    const Texture* texture;
    Rect area;
    glm::vec3 normal;
};

/// What all opaque draws of a pass share, or all see-through ones.
struct GeomUniforms {
    const LightSet* lights;
    /// For lines, which keep their own colour.
    const LightSet* unlit;
    Fog fog;
    const MirrorImage* mirror = nullptr;
};

/// Gouraud shading. Each of up to `MaxShadowed` lights with a shadow map takes a varying of its own.
template <int MaxShadowed, bool IsTextured>
struct GeomShader {
    struct Varyings {
        Vec3 position, normal;
        Int instance;
        Vec4 color;
        std::conditional_t<(MaxShadowed > 0), std::array<Vec3, MaxShadowed>, NoVaryings> shadowed;
        std::conditional_t<IsTextured, Dual<Vec3>, NoVaryings> texture;
    };
    static constexpr float max_displacement = 0;

    GeomUniforms uniforms;
    const Batch* batch;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.position = in.world_position();
        out.normal = in.world_normal();
        out.instance = in.instance_index();
        if constexpr (IsTextured) out.texture = batch->key.has_uvs ? Vec3(in.uv(), 0) : in.position();
        return out.position;
    }

    /// Vertices are lit here, so that the material is fetched once a triangle.
    TESSERA_INLINE void per_triangle(std::array<Varyings, 3>& corners) const {
        const LightSet& lights = *uniforms.lights;
        const Vec4 color = of_instance(&GeomInstance::color, corners[0].instance);
        const Vec4 material = of_instance(&GeomInstance::material, corners[0].instance);
        const Float emission = material.x;
        LitPoint point{.color = color.rgb() * lights.tint, .specular = material.y, .exponent = material.z};
#pragma GCC unroll 1
        for (Varyings& corner : corners) {
            point.position = corner.position;
            point.normal = corner.normal;
            point.to_eye = normalize(lights.eye - corner.position);
            Vec3 lit = point.color * (emission + lights.ambient);
            for (const PreparedGlLight& light : lights.plain) lit += light.shade(point);
            corner.color = saturate(Vec4(lit, color.w));
            if constexpr (MaxShadowed > 0) {
                for (std::size_t i = 0; i < lights.shadowed.size(); ++i)
                    corner.shadowed[i] = saturate(lights.shadowed[i].light.shade(point));
            }
        }
        if constexpr (IsTextured) {
            const Vec4 terms = of_instance(&GeomInstance::texture_terms, corners[0].instance);
            const Vec3 shift = batch->key.texture->is_cube ? Vec3(0) : Vec3(terms.z, terms.w, 0);
            for (Varyings& corner : corners) corner.texture = fma(corner.texture.value, terms.xyz(), shift);
        }
    }

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        Vec4 texel(1);
        if constexpr (IsTextured) {
            const ModelTexture& texture = *batch->key.texture;
            texel = texture.is_cube ? sample_cube(texture, Dual<Vec3>(in->texture))
                                    : sample(texture.faces[0], in->texture.xy());
        }
        Vec3 lit = in->color.rgb();
        if constexpr (MaxShadowed > 0) {
            // MuJoCo's passes for shadowed lights have an alpha test, which a texture's alpha can fail.
            constexpr float least_lit_alpha = 0.99f;
            const Mask takes_light = IsTextured ? texel.w >= least_lit_alpha : Mask(true);
#pragma GCC unroll 2
            for (std::size_t i = 0; i < MaxShadowed; ++i) {
                if (i < uniforms.lights->shadowed.size())
                    lit += attenuate_by_shadow(uniforms.lights->shadowed[i], in->shadowed[i], in->position,
                                               takes_light);
            }
        }
        Vec3 color = uniforms.fog.over(lit * texel.rgb(), in);
        if (uniforms.mirror != nullptr && batch->key.is_mirror) color += reflection(*uniforms.mirror, in);
        return saturate(Vec4(color, in->color.w * texel.w));
    }

private:
    [[nodiscard]] TESSERA_INLINE Vec4 of_instance(glm::vec4 GeomInstance::*member, Int instance) const {
        // Mostly all lanes show one instance, and then one load serves them.
        if (const int first = instance[0]; all(instance == first)) return batch->instances[first].*member;
        return detail::gather_member(batch->instances.data(), member, instance);
    }

    [[nodiscard]] TESSERA_INLINE static Vec3 attenuate_by_shadow(const ShadowedLight& light, const Vec3& lit,
                                                                 const Vec3& position, Mask takes_light) {
        const Mask is_lit = takes_light & (lit.x + lit.y + lit.z > 0);
        if (light.map == nullptr || none(is_lit)) return select(is_lit, lit, Vec3(0));
        const Float visibility =
            light.map->plain_visibility(position, Vec3(light.light.backwards()), 0, is_lit);
        return select(is_lit, lit * visibility, Vec3(0));
    }

    [[nodiscard]] TESSERA_INLINE static Vec3 reflection(const MirrorImage& mirror,
                                                        const Fragment<Varyings>& in) {
        const Rect& area = mirror.area;
        const Mask inside =
            (in.x() >= area.x) & (in.x() < area.right()) & (in.y() >= area.y) & (in.y() < area.bottom());
        if (none(inside)) return Vec3(0);
        const Mask is_top_face = dot(in->normal, Vec3(mirror.normal)) > 0.5f;
        return select(inside & is_top_face, fetch(*mirror.texture, in.x(), in.y()).rgb(), Vec3(0));
    }
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
