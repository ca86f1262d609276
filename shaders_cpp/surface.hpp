// A point of a surface, described apart from how it is lit. Shading models read it; see material_shader.hpp.
#pragma once

#include <cstring>

#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/shaders/material.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// Unit vectors along a texture's u axis and up its image, both at right angles to the normal.
struct TangentFrame {
    Vec3 tangent, bitangent;
};

/// The ways in which a texture's u axis and the up of its image run on a surface, at any length.
struct TextureAxes {
    Vec3 along_u, upwards;

    /// From the changes over any two steps along the surface.
    TESSERA_INLINE TextureAxes(const Dual<Vec3>& p, const Dual<Vec2>& uv) {
        const Float orientation = select(uv.dx.x * uv.dy.y < uv.dy.x * uv.dx.y, -1.0f, 1.0f);
        along_u = rescaled(fma(p.dx, uv.dy.y, p.dy * -uv.dx.y)) * orientation;
        upwards = fma(p.dx, uv.dy.x, p.dy * -uv.dx.x) * orientation;
    }

    /// Like a mesh's tangent, except that only the sign of w counts.
    [[nodiscard]] TESSERA_INLINE Vec4 tangent_at(const Vec3& normal) const {
        return {along_u, dot(cross(normal, along_u), upwards)};
    }
};

TESSERA_INLINE Dual<Vec2> transformed(const Dual<Vec2>& uv, const UvTransform& transform) {
    const Float sine = sin_turns(transform.rotate / 360);
    const Float cosine = cos_turns(transform.rotate / 360);
    const auto turn = [&](const Vec2& p) {
        return Vec2(fma(p.x, cosine, p.y * sine), fma(p.y, cosine, -(p.x * sine)));
    };
    return (uv * transform.scale).map(turn) + transform.offset;
}

/// Whether it is the identity. Comparing bits is quicker than comparing five floats.
TESSERA_INLINE bool is_plain(const UvTransform& transform) {
    static constexpr UvTransform plain;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): minus zero only takes the slower way.
    return std::memcmp(&transform, &plain, sizeof plain) == 0;
}

/// The texture coordinates of a point, and the material whose maps they address.
struct MapReader {
    const Material* material = nullptr;
    /// The mesh's two sets; null if the shader does not carry one.
    std::array<const Dual<Vec2>*, 2> uvs{};
    /// Optional. It lets maps that are read at the first set share their addresses.
    AddressCache* addresses = nullptr;

    /// The coordinates at which a map is read.
    [[gnu::noinline]] [[nodiscard]] Dual<Vec2> coordinates_of(const TextureMap& map) const {
        const Dual<Vec2>* own = uvs[map.uv_set == 0 ? 0 : 1];
        Dual<Vec2> uv = own != nullptr ? *own : Vec2(0);
        if (material->uv_transform != UvTransform{}) uv = transformed(uv, material->uv_transform);
        return map.transform != UvTransform{} ? transformed(uv, map.transform) : uv;
    }
    [[nodiscard]] TESSERA_INLINE bool uses_plain_uvs(const TextureMap& map) const {
        return map.uv_set == 0 && uvs[0] != nullptr && is_plain(map.transform) &&
               is_plain(material->uv_transform);
    }
    /// White if the map has no texture.
    [[nodiscard]] TESSERA_INLINE Vec4 read(const TextureMap& map) const {
        if (!map) return Vec4(1);
        if (addresses != nullptr && uses_plain_uvs(map)) [[likely]]
            return sample(*map.texture, *uvs[0], map.sampler, *addresses);
        return read_uncached(map);
    }
    /// Few materials have this map, so its lookup stays out of every shader's loop.
    [[gnu::noinline]] [[nodiscard]] Float mapped_opacity() const { return read(material->opacity_map).w; }
    /// The factor times the map's colour.
    [[nodiscard]] TESSERA_INLINE Vec3 read(const TextureMap& map, const glm::vec3& factor) const {
        return map ? read(map).rgb() * factor : Vec3(factor);
    }

private:
    [[gnu::noinline]] [[nodiscard]] Vec4 read_uncached(const TextureMap& map) const {
        if (uses_plain_uvs(map)) return sample(*map.texture, *uvs[0], map.sampler);
        return sample(*map.texture, coordinates_of(map), map.sampler);
    }
};

/// Light that the albedo and the specular colour have yet to multiply.
struct Lobes {
    Vec3 diffuse, highlight;
};

struct Transmission;

/// Vectors are in world space. What every model needs is stored; the rest is worked out when a model asks.
struct Surface : MapReader {
    Vec3 position;
    /// Of unit length, after the normal map, and reversed on a back face.
    Vec3 normal;
    /// The same without the normal map.
    Vec3 vertex_normal;
    /// With its map and the vertex colours.
    Vec3 albedo;
    Float alpha;
    /// -1 on a back face, else 1.
    Float side;

    /// As View::eye.
    const glm::vec4* eye = nullptr;
    /// The mesh's own tangents, or else the position's derivatives; null if the shader carries neither.
    const Vec4* mesh_tangent = nullptr;
    const Dual<Vec3>* position_derivatives = nullptr;
    /// From the mesh's BakedOcclusion; null if the shader does not carry it.
    const Float* baked_visibility = nullptr;
    /// Blinn-Phong's light at the vertices, interpolated. It needs Interpolated::vertex_light.
    const Lobes* vertex_light = nullptr;
    const Affine* mesh_to_world = nullptr;
    /// Where a model says how it lets light through. If this is null, nothing behind can be shown.
    Transmission* transmission = nullptr;
    /// In a photo each lane is seen along a ray of its own. These unit vectors then replace `eye`.
    const Vec3* to_viewer = nullptr;

    /// A direction in the mesh's own space. Without Interpolated::mesh_axes, it is taken to be in the world
    /// already.
    [[nodiscard]] TESSERA_INLINE Vec3 direction_in_world(const Vec3& direction) const {
        return mesh_to_world != nullptr ? mesh_to_world->direction(direction) : direction;
    }
    [[nodiscard]] TESSERA_INLINE Vec3 to_eye() const {
        if (to_viewer != nullptr) [[unlikely]]
            return *to_viewer;
        return eye->w == 0 ? Vec3(glm::vec3(*eye)) : normalize(glm::vec3(*eye) - position);
    }
    [[nodiscard]] TESSERA_INLINE Vec3 specular() const {
        return read(material->specular_map, material->specular);
    }
    [[nodiscard]] TESSERA_INLINE Float shininess() const {
        return material->shininess_map ? max(read(material->shininess_map).x * material->shininess, 1)
                                       : material->shininess;
    }
    [[nodiscard]] TESSERA_INLINE Vec3 emission() const {
        return read(material->emission_map, material->emission);
    }
    /// The share of ambient light that arrives.
    [[nodiscard]] TESSERA_INLINE Float occlusion() const {
        return material->occlusion_map
                   ? mix(Float(1), read(material->occlusion_map).x, material->occlusion_strength)
                   : 1;
    }

    /// The frame of the front face, for a map. Without tangents from the mesh, it follows from how position
    /// and texture coordinates change across the pixel, which is right for mirrored coordinates too.
    [[nodiscard]] TESSERA_INLINE TangentFrame frame_for(const TextureMap& map) const {
        return frame_about(vertex_normal * side, map);
    }
    /// The same, given the front's normal at any length, so that it need not wait for that to be normalised.
    [[nodiscard]] TESSERA_INLINE TangentFrame frame_about(const Vec3& front, const TextureMap& map) const {
        const auto frame = [&](const Vec4& tangent) __attribute__((always_inline)) {
            const Vec3 bitangent = normalize(cross(front, tangent.xyz()));
            return TangentFrame{cross(bitangent, vertex_normal * side),
                                bitangent * select(tangent.w < 0, -1.0f, 1.0f)};
        };
        if (mesh_tangent != nullptr) return frame(*mesh_tangent);
        if (position_derivatives == nullptr) return {Vec3(0), Vec3(0)};
        Dual<Vec2> moved;
        const Dual<Vec2>& uv = uses_plain_uvs(map) ? *uvs[0] : moved = coordinates_of(map);
        return frame(TextureAxes(*position_derivatives, uv).tangent_at(front));
    }

    /// The vertex normal, bent by a tangent-space normal map whose slopes are multiplied by `scale`.
    [[nodiscard]] TESSERA_INLINE Vec3 mapped_normal(const TextureMap& map, float scale) const {
        if (!map) return vertex_normal;
        // The frame comes first, so that its root and division overlap the wait for texels.
        const TangentFrame frame = frame_for(map);
        return bent_normal(frame, read(map), scale);
    }
    [[nodiscard]] TESSERA_INLINE Vec3 bent_normal(const TangentFrame& frame, const Vec4& texel,
                                                  float scale) const {
        const Vec3 local = fma(texel.xyz(), 2, Vec3(-1));
        const Float sideways = side * scale;
        return normalize(fma(frame.tangent, local.x * sideways,
                             fma(frame.bitangent, local.y * sideways, vertex_normal * local.z)));
    }
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
