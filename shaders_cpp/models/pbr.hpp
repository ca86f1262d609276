// glTF's physically based model. Its base is in Material, and these are the layers that extensions add.
#pragma once

#include <array>
#include <limits>

#include <tessera/shaders/shading_model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Pbr {
    static constexpr auto name = "pbr";
    using BuiltIn = Pbr;
    static constexpr std::array material_keys{"albedo", "metallic", "roughness"};

    float anisotropy = 0;
    /// Degrees from the tangent, counter-clockwise.
    float anisotropy_rotation = 0;
    /// Direction in red and green, strength in blue.
    TextureMap anisotropy_map;
    float clearcoat = 0;
    /// Red channel.
    TextureMap clearcoat_map;
    float clearcoat_roughness = 0;
    /// Green channel.
    TextureMap clearcoat_roughness_map;
    TextureMap clearcoat_normal_map;
    float clearcoat_normal_scale = 1;

    /// The index of refraction. It scales Material::fresnel_r0, which is the reflectance at 1.5.
    /// 0 stands for infinity, as in glTF.
    float ior = 1.5f;
    /// How much a non-metal reflects, at every angle.
    float specular_weight = 1;
    /// Alpha channel.
    TextureMap specular_weight_map;
    /// Tints what a non-metal reflects head-on.
    glm::vec3 specular_color{1};
    TextureMap specular_color_map;

    /// The fuzz of cloth. Black has none.
    glm::vec3 sheen_color{0};
    TextureMap sheen_color_map;
    float sheen_roughness = 0;
    /// Alpha channel.
    TextureMap sheen_roughness_map;

    /// How much of the surface has a thin film, as a soap bubble does.
    float iridescence = 0;
    /// Red channel.
    TextureMap iridescence_map;
    float iridescence_ior = 1.3f;
    /// In nanometres.
    float iridescence_thickness_min = 100;
    float iridescence_thickness_max = 400;
    /// Green channel, from the least thickness to the greatest. Without it, the film has the greatest.
    TextureMap iridescence_thickness_map;

    /// The share of the matte light that leaves on the far side, as through a leaf.
    float diffuse_transmission = 0;
    /// Alpha channel.
    TextureMap diffuse_transmission_map;
    glm::vec3 diffuse_transmission_color{1};
    TextureMap diffuse_transmission_color_map;

    /// The share of the light that enters which passes through, as in glass, and is not scattered.
    float transmission = 0;
    /// Red channel.
    TextureMap transmission_map;
    /// Of the volume behind the surface, in the mesh's own units. At 0 it is a thin wall, which bends no ray.
    float thickness = 0;
    /// Green channel.
    TextureMap thickness_map;
    /// What white light turns to over `attenuation_distance` in the volume, in the world's units.
    glm::vec3 attenuation_color{1};
    float attenuation_distance = std::numeric_limits<float>::infinity();
    /// 20 divided by the Abbe number.
    float dispersion = 0;

    static constexpr auto fields() {
        using namespace rule;
        constexpr Rule tint{.low = 0, .high = 1, .is_color = true};
        constexpr Rule nanometres = non_negative.with_slider(0, 1200);
        return std::tuple(
            field("anisotropy", &Pbr::anisotropy, zero_to_one),
            field("anisotropy_rotation", &Pbr::anisotropy_rotation, finite.with_slider(0, 180), "Its angle"),
            field("anisotropy_map", &Pbr::anisotropy_map, data_texture),
            field("clearcoat", &Pbr::clearcoat, zero_to_one),
            field("clearcoat_map", &Pbr::clearcoat_map, data_texture),
            field("clearcoat_roughness", &Pbr::clearcoat_roughness, zero_to_one, "Its roughness"),
            field("clearcoat_roughness_map", &Pbr::clearcoat_roughness_map, data_texture, "Coat, rough"),
            field("clearcoat_normal_map", &Pbr::clearcoat_normal_map, data_texture, "Coat normal"),
            field("clearcoat_normal_scale", &Pbr::clearcoat_normal_scale, finite.with_slider(0, 3),
                  "Its bumps"),
            field("ior", &Pbr::ior, non_negative.with_slider(1, 3), "Refraction"),
            field("specular_weight", &Pbr::specular_weight, zero_to_one, "Specular"),
            field("specular_weight_map", &Pbr::specular_weight_map, data_texture, "Specular"),
            field("specular_color", &Pbr::specular_color, color, "Its colour"),
            field("specular_color_map", &Pbr::specular_color_map, {}, "Specular tint"),
            field("sheen_color", &Pbr::sheen_color, tint, "Sheen"),
            field("sheen_color_map", &Pbr::sheen_color_map, {}, "Sheen"),
            field("sheen_roughness", &Pbr::sheen_roughness, zero_to_one, "Its roughness"),
            field("sheen_roughness_map", &Pbr::sheen_roughness_map, data_texture, "Sheen, rough"),
            field("iridescence", &Pbr::iridescence, zero_to_one),
            field("iridescence_map", &Pbr::iridescence_map, data_texture),
            field("iridescence_ior", &Pbr::iridescence_ior, Rule{.low = 1}.with_slider(1, 3),
                  "Its refraction"),
            field("iridescence_thickness_min", &Pbr::iridescence_thickness_min, nanometres, "Thinnest, nm"),
            field("iridescence_thickness_max", &Pbr::iridescence_thickness_max, nanometres, "Thickest, nm"),
            field("iridescence_thickness_map", &Pbr::iridescence_thickness_map, data_texture, "Film"),
            field("diffuse_transmission", &Pbr::diffuse_transmission, zero_to_one, "Translucency"),
            field("diffuse_transmission_map", &Pbr::diffuse_transmission_map, data_texture, "Translucency"),
            field("diffuse_transmission_color", &Pbr::diffuse_transmission_color, tint, "Its colour"),
            field("diffuse_transmission_color_map", &Pbr::diffuse_transmission_color_map, {}, "Back tint"),
            field("transmission", &Pbr::transmission, zero_to_one),
            field("transmission_map", &Pbr::transmission_map, data_texture),
            field("thickness", &Pbr::thickness, non_negative.with_slider(0, 2)),
            field("thickness_map", &Pbr::thickness_map, data_texture),
            field("attenuation_color", &Pbr::attenuation_color, tint, "Inner colour"),
            field("attenuation_distance", &Pbr::attenuation_distance, reach.with_slider(0.01f, 4),
                  "Its distance"),
            field("dispersion", &Pbr::dispersion, non_negative.with_slider(0, 5)));
    }
    [[nodiscard]] ModelNeeds needs() const {
        const bool has_frame = anisotropy != 0 || clearcoat_normal_map;
        const Transmits glass = thickness > 0 ? Transmits::volume : Transmits::thin_wall;
        return {.environment = true,
                .interpolated = has_frame ? Interpolated::tangents : Interpolated::nothing_more,
                .transmits = transmission > 0 ? glass : Transmits::nothing};
    }

    Vec<3> operator()(const Surface& surface, const Lighting& lighting) const;

    friend bool operator==(const Pbr&, const Pbr&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
