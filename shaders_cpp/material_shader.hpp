// The shader that draws a Material: it describes the surface, and leaves lighting it to a model.
#pragma once

#include <type_traits>

#include <tessera/shaders/detail/rims.hpp>
#include <tessera/shaders/lighting.hpp>
#include <tessera/shaders/tone_mapping.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// The varyings that a MaterialShader carries besides position and normal. Each costs time at every pixel.
enum VaryingFlag : std::uint8_t {
    no_extra_varyings = 0,
    varying_uv = 1,
    varying_second_uv = 2,
    varying_color = 4,  ///< And baked occlusion.
    varying_tangent = 8,
    varying_position_derivatives = 16,
    all_varyings = 31,
    /// All that maps and vertex colours need, but no tangent frame.
    base_color_varyings = varying_uv | varying_second_uv | varying_color,
};

/// What drawing this mesh with this material and model needs, as a sum of VaryingFlags.
unsigned varyings_needed(const Mesh& mesh, const Material& material, const ShadingModel& model);

template <unsigned Flags>
struct SurfaceVaryings {
    template <VaryingFlag Which, class T>
    using IfPresent = std::conditional_t<(Flags & Which) != 0, T, NoVaryings>;

    std::conditional_t<(Flags & varying_position_derivatives) != 0, Dual<Vec3>, Vec3> position;
    Vec3 normal;
    IfPresent<varying_uv, Dual<Vec2>> uv;
    IfPresent<varying_second_uv, Dual<Vec2>> second_uv;
    IfPresent<varying_color, Vec4> color;
    IfPresent<varying_color, Float> visibility;
    IfPresent<varying_tangent, Vec4> tangent;
};

/// The vertex function and the surface description, for any shader that draws a Material.
template <unsigned Flags = all_varyings>
struct SurfaceShader {
    using Varyings = SurfaceVaryings<Flags>;
    static constexpr float max_displacement = 0;

    const Material* material = nullptr;
    /// If given, one colour for each instance, which multiplies the albedo. It needs varying_color.
    const glm::vec4* tints = nullptr;
    /// Whether the mesh has tangents of its own.
    bool has_tangents = false;

    static constexpr bool interpolates(VaryingFlag which) { return (Flags & which) != 0; }

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.position = in.world_position();
        out.normal = in.world_normal();
        if constexpr (interpolates(varying_uv)) out.uv = in.uv();
        if constexpr (interpolates(varying_second_uv)) out.second_uv = in.second_uv();
        if constexpr (interpolates(varying_tangent)) out.tangent = in.world_tangent();
        if constexpr (interpolates(varying_color)) {
            out.color = tints != nullptr ? in.color() * gather(tints, in.instance_index()) : in.color();
            const bool baked = !in.mesh().attribute<BakedOcclusion>().empty();
            out.visibility = baked ? in.attribute(&BakedOcclusion::visibility) : 1;
        }
        return in.world_position();
    }

    /// Albedo and alpha. `maps` comes from maps_at.
    [[nodiscard]] TESSERA_INLINE Vec4 base_color(const Varyings& in, const MapReader& maps) const {
        return material->albedo_map ? base_factor(in, maps) * maps.read(material->albedo_map)
                                    : base_factor(in, maps);
    }
    /// The same without the albedo map.
    [[nodiscard]] TESSERA_INLINE Vec4 base_factor(const Varyings& in, const MapReader& maps) const {
        Vec4 factor = glm::vec4(material->albedo, material->opacity);
        if (interpolates(varying_uv) && material->opacity_map) [[unlikely]]
            factor.w *= maps.mapped_opacity();
        if constexpr (interpolates(varying_color)) return factor * in.color;
        return factor;
    }

    [[nodiscard]] TESSERA_INLINE MapReader maps_at(const Varyings& in) const {
        MapReader maps;
        aim(maps, in);
        return maps;
    }
    TESSERA_INLINE void aim(MapReader& maps, const Varyings& in) const {
        maps.material = material;
        if constexpr (interpolates(varying_uv)) maps.uvs[0] = &in.uv;
        if constexpr (interpolates(varying_second_uv)) maps.uvs[1] = &in.second_uv;
    }

    /// Returns use(surface). The surface points into the varyings, so it must not outlive the call.
    template <class Use>
    TESSERA_INLINE auto with_surface(const Fragment<Varyings>& fragment, Use use) const {
        const Varyings& in = *fragment;
        Surface surface;
        aim(surface, in);
        AddressCache addresses;
        if constexpr (interpolates(varying_uv)) surface.addresses = &addresses;
        surface.eye = &fragment.eye();
        if constexpr (interpolates(varying_position_derivatives)) {
            surface.position = in.position.value;
            surface.position_derivatives = &in.position;
        } else {
            surface.position = in.position;
        }
        if constexpr (interpolates(varying_tangent))
            surface.mesh_tangent = has_tangents ? &in.tangent : nullptr;
        if constexpr (interpolates(varying_color)) surface.baked_visibility = &in.visibility;
        surface.side = select(fragment.front_facing(), 1.0f, -1.0f);
        surface.vertex_normal = normalize(in.normal) * surface.side;
        const TextureMap& normal_map = material->normal_map;
        Vec4 color;
        if ((interpolates(varying_tangent) || interpolates(varying_position_derivatives)) && normal_map) {
            const TangentFrame frame = surface.frame_about(in.normal, normal_map);
            color = base_color(in, surface);
            surface.normal = surface.bent_normal(frame, surface.read(normal_map), material->normal_scale);
        } else {
            color = base_color(in, surface);
            surface.normal = surface.vertex_normal;
        }
        surface.albedo = color.rgb();
        surface.alpha = color.w;
        return use(surface);
    }
};

/// What a fragment function returns for the light that a model gave.
TESSERA_INLINE Vec4 finished(Vec3 light, const Surface& surface, const Lighting& lighting, bool adds_rims,
                             bool is_lit = true) {
    if (adds_rims) [[unlikely]]
        light += rim_light(surface, lighting);
    if (lighting.tone_mapping_gain && is_lit) [[unlikely]]
        light = tone_map_before_exposure(light, *lighting.tone_mapping_gain);
    return {light, surface.material->alpha == AlphaMode::blend ? surface.alpha : 1};
}

/// Lights the surface with a model: a BoundModel, or any function object like one.
template <unsigned Flags = all_varyings, class Model = BoundModel>
struct MaterialShader : SurfaceShader<Flags> {
    const Lighting* lighting = nullptr;
    Model model{};
    bool adds_rims = has_rims(*this->material);
    /// False if the model gives a colour to show as it is, and not an amount of light.
    bool is_lit = true;

    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<SurfaceVaryings<Flags>>& in) const {
        return this->with_surface(
            in, [&](const Surface& surface) __attribute__((always_inline)) {
                return finished(model(surface, *lighting), surface, *lighting, adds_rims, is_lit);
            });
    }
};

/// For a normal map on a mesh without tangents: finds them for each triangle, which is quicker than
/// varying_position_derivatives. Base carries UVs and tangents. No other map gets a frame of its own.
template <class Base>
struct WithTriangleTangents : Base {
    TESSERA_INLINE void per_triangle(std::array<typename Base::Varyings, 3>& corners) const {
        const auto& [a, b, c] = corners;
        const Dual<Vec2> uv(a.uv.value, b.uv.value - a.uv.value, c.uv.value - a.uv.value);
        const TextureAxes axes({a.position, b.position - a.position, c.position - a.position},
                               MapReader{this->material, {&uv}}.coordinates_of(this->material->normal_map));
        for (auto& corner : corners) corner.tangent = axes.tangent_at(corner.normal);
    }
};

/// Adds the alpha test to a SurfaceShader. One with more varyings keeps the SurfaceVaryings in `surface`.
template <class Base>
struct CutOut : Base {
    [[nodiscard]] TESSERA_INLINE Mask coverage(const Fragment<typename Base::Varyings>& in) const {
        if constexpr (requires { in->surface; }) {
            return is_solid(in->surface);
        } else {
            return is_solid(*in);
        }
    }

    [[nodiscard]] TESSERA_INLINE Mask is_solid(const auto& varyings) const {
        return this->base_color(varyings, this->maps_at(varyings)).w >= this->material->alpha_cutoff;
    }
};

/// Draws depth and nothing else, as for a shadow map.
struct DepthShader {
    using Varyings = NoVaryings;
    static constexpr float max_displacement = 0;

    TESSERA_INLINE static Vec3 vertex(const Vertex& in, Varyings& /*out*/) { return in.world_position(); }
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
