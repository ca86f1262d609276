// Two highlights across the strands. The first has the material's `specular` and `shininess`.
#pragma once

#include <array>

#include <tessera/shaders/shading_model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Hair {
    static constexpr auto name = "hair";
    using BuiltIn = Hair;
    static constexpr std::array material_keys{"albedo", "specular", "shininess", "reflection"};

    /// How far each highlight's strand direction leans along the normal.
    float shift = -0.1f;
    float second_shift = 0.15f;
    /// Its red channel, less 0.5, is added to both shifts.
    TextureMap shift_map;
    glm::vec3 second_specular{0};
    float second_shininess = 16;
    /// Whether strands run along the texture's u axis, and not up its image.
    bool along_u = false;

    static constexpr auto fields() {
        using namespace rule;
        return std::tuple(
            field("hair_shift", &Hair::shift, finite.with_slider(-1, 1), "Shift"),
            field("hair_shift_map", &Hair::shift_map, data_texture, "Shift"),
            field("hair_second_specular", &Hair::second_specular, color, "Second lobe"),
            field("hair_second_shift", &Hair::second_shift, finite.with_slider(-1, 1), "Its shift"),
            field("hair_second_shininess", &Hair::second_shininess, non_negative.with_slider(1, 512),
                  "Its shininess"),
            field("hair_along_u", &Hair::along_u, {}, "Along u"));
    }

    Vec<3> operator()(const Surface& surface, const Lighting& lighting) const;

    friend bool operator==(const Hair&, const Hair&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
