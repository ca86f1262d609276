// glTF's physically based model. Its base is in Material, and these are the layers that extensions add.
#pragma once

#include <array>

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

    static constexpr auto fields() {
        using namespace rule;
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
                  "Its bumps"));
    }
    [[nodiscard]] ModelNeeds needs() const {
        const bool has_frame = anisotropy != 0 || clearcoat_normal_map;
        return {.environment = true,
                .interpolated = has_frame ? Interpolated::tangents : Interpolated::nothing_more};
    }

    Vec<3> operator()(const Surface& surface, const Lighting& lighting) const;

    friend bool operator==(const Pbr&, const Pbr&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
