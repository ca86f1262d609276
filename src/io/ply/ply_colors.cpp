#include "io/ply/ply_colors.hpp"

#include <algorithm>
#include <limits>

#include "geometry/large_arrays.hpp"
#include "io/polygons/polygons.hpp"
#include "io/unorm.hpp"

namespace tessera {
namespace {

/// Floats and wide integers often hold bytes, so the values help to decide the range.
float full_scale(float largest, bool is_float) {
    if (largest > 256) return 65535;
    return is_float ? white_level(largest) : 255;
}

/// An alpha of 0 throughout was never filled in, and one that never passes 1 ends there.
template <class Color>
bool scale_alpha(std::vector<Color>& colors, bool is_float, float opaque) {
    using Number = typename Color::value_type;
    Number least = std::numeric_limits<Number>::max();
    Number most = 0;
    for (const Color& color : colors) {
        least = std::min(least, color.a);
        most = std::max(most, color.a);
    }
    const float scale = most <= 1 ? 1 : full_scale(float(most), is_float);
    if (most == 0 || scale != opaque) {
        for (Color& color : colors) color.a = Number(most == 0 ? opaque : float(color.a) * opaque / scale);
    }
    return most > 0 && float(least) < 0.99f * scale;
}

}  // namespace

PlyColors::PlyColors(const PlyElement& element, PlyEncoding encoding)
    : rgb_({element.find({"red", "diffuse_red", "r"}), element.find({"green", "diffuse_green", "g"}),
            element.find({"blue", "diffuse_blue", "b"})}),
      splat_({element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"})}),
      alpha_(is_splat() ? element.find({"opacity"}) : element.find({"alpha", "diffuse_alpha", "a"})) {
    if (!rgb_) return;
    const PlyType alpha_type = alpha_ ? element.properties[*alpha_].type : PlyType::uint8;
    rgb_is_float_ = rgb_.are_all(PlyType::float32, element) || rgb_.are_all(PlyType::float64, element);
    alpha_is_float_ = alpha_type == PlyType::float32 || alpha_type == PlyType::float64;
    are_declared_bytes_ = rgb_.are_all(PlyType::uint8, element);
    are_bytes_ = are_declared_bytes_ && alpha_type == PlyType::uint8 && encoding != PlyEncoding::text;
}

void PlyColors::read(const PlyRows& rows, std::vector<glm::vec4>& floats, std::vector<Rgba8>& bytes) const {
    const auto read_into = [&]<class Color>(std::vector<Color>& colors, typename Color::value_type opaque) {
        colors.assign(rows.count(), Color(opaque));
        (rgb_ ? rgb_ : splat_).read(rows, colors);
        if (alpha_) PlyVectors<3>::read_component(rows[*alpha_], &colors[0].a, 4);
    };
    if (are_bytes_) return read_into(bytes, 255);
    if (*this) read_into(floats, 1);
}

bool PlyColors::finish(std::vector<glm::vec4>& floats, std::vector<Rgba8>& bytes, bool as_bytes) const {
    if (are_bytes_) return alpha_ && scale_alpha(bytes, false, 255);
    bool is_see_through = false;
    if (is_splat()) {
        constexpr float constant_harmonic = 0.28209479f;  // 1 / sqrt(4 pi)
        for (glm::vec4& color : floats) color = {0.5f + glm::vec3(color) * constant_harmonic, 1};
    } else {
        float brightest = 0;
        for (const glm::vec4& color : floats) brightest = std::max({brightest, color.r, color.g, color.b});
        const glm::vec4 scale(glm::vec3(full_scale(brightest, rgb_is_float_)), 1);
        for (glm::vec4& color : floats) color /= scale;
        is_see_through = scale_alpha(floats, alpha_is_float_, 1);
    }
    if (!as_bytes && !are_declared_bytes_ && !is_splat()) return is_see_through;
    reserve_large(bytes, floats.size());

    for (const glm::vec4& color : floats)
        bytes.emplace_back(to_unorm8(color.r), to_unorm8(color.g), to_unorm8(color.b), to_unorm8(color.a));
    release(floats);
    return is_see_through;
}

bool is_faint_splat(float logit) {
    constexpr float logit_of_a_tenth = -2.197f;
    return logit < logit_of_a_tenth;
}

}  // namespace tessera
