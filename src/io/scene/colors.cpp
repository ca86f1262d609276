#include "io/scene/colors.hpp"

#include <algorithm>
#include <charconv>

#include <glm/vec3.hpp>

#include <tessera/image/image.hpp>

#include "io/scene/color_names.hpp"
#include "io/text.hpp"

namespace tessera::scene_format {
namespace {

glm::vec4 color_of_bytes(const glm::vec4& bytes) {
    const glm::vec4 shares = bytes / 255.0f;
    return {srgb_to_linear(shares.r), srgb_to_linear(shares.g), srgb_to_linear(shares.b), shares.a};
}

/// A name, or #rgb, #rgba, #rrggbb or #rrggbbaa.
std::optional<glm::vec4> parse_css_color(const std::string& text) {
    const std::string word = lowercase(text);
    const auto* const named =
        std::ranges::find(named_colors, word, [](const auto& row) { return row.first; });
    if (named == named_colors.end() && !word.starts_with('#')) return std::nullopt;
    const std::string_view digits =
        named != named_colors.end() ? named->second : std::string_view(word).substr(1);

    const std::size_t width = digits.size() > 4 ? 2 : 1;
    if (digits.size() != 3 * width && digits.size() != 4 * width) return std::nullopt;
    glm::vec4 bytes(255);
    for (std::size_t at = 0; at < digits.size(); at += width) {
        unsigned value = 0;
        const char* end = digits.data() + at + width;
        if (std::from_chars(digits.data() + at, end, value, 16).ptr != end) return std::nullopt;
        bytes[int(at / width)] = float(width == 1 ? value * 0x11 : value);
    }
    return color_of_bytes(bytes);
}

[[noreturn]] void refuse_color(const JsonValue& value, bool takes_alpha) {
    value.fail_expecting(std::string("a list of ") + (takes_alpha ? "3 or 4" : "3") +
                         R"( numbers, one number, or a colour such as "white" or "#ff8000")" +
                         (takes_alpha ? R"(, or "transparent")" : ""));
}

}  // namespace

glm::vec4 read_color(const JsonValue& value, bool takes_alpha, float brightest) {
    if (value.is_text()) {
        const std::optional<glm::vec4> color = parse_css_color(value.text());
        if (!color || (color->a < 1 && !takes_alpha)) refuse_color(value, takes_alpha);
        return *color;
    }
    const std::size_t count = value.is_list() ? value.list_size() : 3;
    if ((count != 3 && (count != 4 || !takes_alpha)) || value.is_object()) refuse_color(value, takes_alpha);
    const auto channel = [&](std::size_t index) { return value.is_list() ? value.element(index) : value; };

    glm::vec4 bytes(255);
    bool has_bytes = value.is_setting();
    for (std::size_t i = 0; i < 3; ++i) {
        const std::optional<int> byte = channel(i).byte();
        has_bytes = has_bytes && byte;
        bytes[int(i)] = float(byte.value_or(0));
    }
    // A surface reflects at most all of the light, so 10,10,10 is nearly black. A lone 2 brightens a texture.
    const bool is_reflectance = value.rule().high <= 1 || (value.key() == "albedo" && value.is_list());
    has_bytes = has_bytes && std::max({bytes.r, bytes.g, bytes.b}) > (is_reflectance ? 1 : brightest);

    glm::vec4 color = has_bytes ? color_of_bytes(bytes)
                                : glm::vec4(channel(0).number(), channel(1).number(), channel(2).number(), 1);
    if (count == 3) return color;
    // Beside bytes, CSS gives alpha as a share, and most other programs as a byte.
    const bool has_alpha_byte =
        channel(3).byte() > 1 && value.is_setting() && (has_bytes || color == glm::vec4(0, 0, 0, 1));
    color.a = float(channel(3).number()) / (has_alpha_byte ? 255.0f : 1.0f);
    if (color.a > 1) channel(3).fail_expecting("an alpha from 0 to 1");
    return color;
}

}  // namespace tessera::scene_format
