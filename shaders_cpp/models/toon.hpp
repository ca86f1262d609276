// Cel shading, by bands, a ramp or a face map.
#pragma once

#include <array>

#include <tessera/shaders/shading_model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Toon {
    static constexpr auto name = "toon";
    using BuiltIn = Toon;
    static constexpr std::array material_keys{"albedo", "specular", "shininess", "reflection",
                                              "outline_width"};

    /// The number of steps in diffuse light, and the width of their edges in units of N.L.
    int bands = 2;
    float softness = 0.02f;
    /// Replaces the bands: the light from N.L = 0 at its left edge to 1 at its right.
    TextureMap ramp;
    /// Replaces both: lit where red exceeds ((1 - forward.L) / 2)^2. It is drawn for light from the right.
    TextureMap face_map;
    /// The head's own axes, in the mesh's space.
    glm::vec3 face_forward{0, 0, 1};
    glm::vec3 face_right{-1, 0, 0};

    static constexpr auto fields() {
        using namespace rule;
        return std::tuple(
            field("toon_bands", &Toon::bands, Rule{.low = 1, .high = 256}.with_slider(1, 8), "Bands"),
            field("toon_softness", &Toon::softness, zero_to_one, "Softness"),
            field("toon_ramp", &Toon::ramp, {}, "Ramp"), field("face_map", &Toon::face_map, data_texture),
            field("face_forward", &Toon::face_forward), field("face_right", &Toon::face_right));
    }
    [[nodiscard]] ModelNeeds needs() const {
        return {.interpolated = face_map ? Interpolated::mesh_axes : Interpolated::nothing_more};
    }

    Vec<3> operator()(const Surface& surface, const Lighting& lighting) const;

    friend bool operator==(const Toon&, const Toon&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
