// The shader of every geom in a colour picture.
#pragma once

#include "mujoco/lanes/pictures.hpp"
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
    const Texture* picture;
    Rect area;
    glm::vec3 normal;
};

/// What the draws of one group share.
struct Ambience {
    const LampSet* lamps;
    /// For lines, which keep their own colour.
    const LampSet* unlit;
    Fog fog;
    const MirrorImage* mirror = nullptr;
};

/// It has room for `Separate` of the lamps that are kept apart.
template <int Separate, bool IsTextured>
struct GeomShader {
    struct Varyings {
        Vec3 position, normal;
        Int part;
        Vec4 color;
        std::conditional_t<(Separate > 0), std::array<Vec3, Separate>, NoVaryings> separate;
        std::conditional_t<IsTextured, Dual<Vec3>, NoVaryings> texture;
    };
    static constexpr float max_displacement = 0;

    Ambience ambience;
    const Batch* batch;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.position = in.world_position();
        out.normal = in.world_normal();
        out.part = in.instance_index();
        if constexpr (IsTextured) out.texture = batch->look.has_uvs ? Vec3(in.uv(), 0) : in.position();
        return out.position;
    }

    /// Vertices are lit here, so that the material is fetched once a triangle.
    TESSERA_INLINE void per_triangle(std::array<Varyings, 3>& corners) const {
        const LampSet& lamps = *ambience.lamps;
        const Vec4 color = of_part(&Part::color, corners[0].part);
        const Vec4 finish = of_part(&Part::finish, corners[0].part);
        LitPoint point{.color = color.rgb() * lamps.tint, .specular = finish.y, .exponent = finish.z};
#pragma GCC unroll 1
        for (Varyings& corner : corners) {
            point.position = corner.position;
            point.normal = corner.normal;
            point.to_eye = normalize(lamps.eye - corner.position);
            Vec3 light = point.color * (finish.x + lamps.ambient);
            for (const PreparedLamp& lamp : lamps.joint) light += lamp.light_at(point);
            corner.color = saturate(Vec4(light, color.w));
            if constexpr (Separate > 0) {
                for (std::size_t i = 0; i < lamps.separate.size(); ++i)
                    corner.separate[i] = saturate(lamps.separate[i].lamp.light_at(point));
            }
        }
        if constexpr (IsTextured) {
            const Vec4 terms = of_part(&Part::texture_terms, corners[0].part);
            const Vec3 shift = batch->look.picture->is_cube ? Vec3(0) : Vec3(terms.z, terms.w, 0);
            for (Varyings& corner : corners) corner.texture = fma(corner.texture.value, terms.xyz(), shift);
        }
    }

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        Vec4 texel(1);
        if constexpr (IsTextured) {
            const Picture& picture = *batch->look.picture;
            texel = picture.is_cube ? sample_cube(picture, Dual<Vec3>(in->texture))
                                    : sample(picture.faces[0], in->texture.xy());
        }
        Vec3 light = in->color.rgb();
        if constexpr (Separate > 0) {
#pragma GCC unroll 2
            for (std::size_t i = 0; i < Separate; ++i) {
                if (i < ambience.lamps->separate.size())
                    light += shadowed(ambience.lamps->separate[i], in->separate[i], in->position);
            }
        }
        Vec3 color = ambience.fog.over(light * texel.rgb(), in);
        if (ambience.mirror != nullptr && batch->look.is_mirror) color += reflection(*ambience.mirror, in);
        return saturate(Vec4(color, in->color.w * texel.w));
    }

private:
    [[nodiscard]] TESSERA_INLINE Vec4 of_part(glm::vec4 Part::*member, Int part) const {
        if (const int first = part[0]; all(part == first)) return batch->parts[first].*member;
        return detail::gather_member(batch->parts.data(), member, part);
    }

    [[nodiscard]] TESSERA_INLINE static Vec3 shadowed(const SeparateLamp& lamp, const Vec3& light,
                                                      const Vec3& position) {
        const Mask is_lit = light.x + light.y + light.z > 0;
        if (lamp.map == nullptr || none(is_lit)) return select(is_lit, light, Vec3(0));
        const Float visibility = lamp.map->plain_visibility(position, Vec3(lamp.lamp.backwards()), 0, is_lit);
        return select(is_lit, light * visibility, Vec3(0));
    }

    [[nodiscard]] TESSERA_INLINE static Vec3 reflection(const MirrorImage& mirror,
                                                        const Fragment<Varyings>& in) {
        const Rect& area = mirror.area;
        const Mask inside =
            (in.x() >= area.x) & (in.x() < area.right()) & (in.y() >= area.y) & (in.y() < area.bottom());
        if (none(inside)) return Vec3(0);
        const Mask is_top_face = dot(in->normal, Vec3(mirror.normal)) > 0.5f;
        return select(inside & is_top_face, fetch(*mirror.picture, in.x(), in.y()).rgb(), Vec3(0));
    }
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
