// A format's linear, sRGB and typeless kinds are read alike: as with any image, its use says what it holds.
#include "io/codecs/gpu/texel_formats.hpp"

#include "io/codecs/gpu/bits.hpp"
#include "io/files.hpp"

namespace tessera::codecs {
namespace {

struct NumberedFormat {
    /// 0 pads a list, and is no format.
    std::array<std::uint32_t, 2> vulkan;
    std::array<std::uint32_t, 3> dxgi;
    std::uint32_t direct3d_9;
    std::array<std::string_view, 2> letters;
    /// Either blocks, or the fields of a PlainFormat.
    const BlockFormat* blocks;
    std::string_view fields{};
    PlainFormat::Numbers numbers = PlainFormat::Numbers::unorm;
};

constexpr auto floats = PlainFormat::Numbers::floats;

constexpr auto numbered_formats = std::to_array<NumberedFormat>({
    {{131, 132}, {}, 0, {}, &opaque_bc1},
    {{133, 134}, {70, 71, 72}, 0, {"DXT1"}, &bc1},
    {{135, 136}, {73, 74, 75}, 0, {"DXT2", "DXT3"}, &bc2},
    {{137, 138}, {76, 77, 78}, 0, {"DXT4", "DXT5"}, &bc3},
    {{139}, {79, 80}, 0, {"ATI1", "BC4U"}, &bc4},
    {{140}, {81}, 0, {"BC4S"}, &signed_bc4},
    {{141}, {82, 83}, 0, {"ATI2", "BC5U"}, &bc5},
    {{142}, {84}, 0, {"BC5S"}, &signed_bc5},
    {{143}, {94, 95}, 0, {}, &bc6h},
    {{144}, {96}, 0, {}, &signed_bc6h},
    {{145, 146}, {97, 98, 99}, 0, {}, &bc7},

    {{2}, {}, 0, {}, nullptr, "a4b4g4r4"},
    {{3}, {}, 0, {}, nullptr, "a4r4g4b4"},
    {{}, {115}, 0, {}, nullptr, "b4g4r4a4"},
    {{4}, {85}, 0, {}, nullptr, "b5g6r5"},
    {{5}, {}, 0, {}, nullptr, "r5g6b5"},
    {{6}, {}, 0, {}, nullptr, "a1b5g5r5"},
    {{8}, {86}, 0, {}, nullptr, "b5g5r5a1"},
    {{9, 15}, {60, 61}, 0, {}, nullptr, "r8"},
    {{}, {65}, 0, {}, nullptr, "a8"},
    {{16, 22}, {48, 49}, 0, {}, nullptr, "r8g8"},
    {{23, 29}, {}, 0, {}, nullptr, "r8g8b8"},
    {{30, 36}, {}, 0, {}, nullptr, "b8g8r8"},
    {{37, 43}, {27, 28, 29}, 0, {}, nullptr, "r8g8b8a8"},
    {{44, 50}, {87, 90, 91}, 0, {}, nullptr, "b8g8r8a8"},
    {{}, {88, 92, 93}, 0, {}, nullptr, "b8g8r8x8"},
    {{58}, {}, 0, {}, nullptr, "b10g10r10a2"},
    {{64}, {24}, 0, {}, nullptr, "r10g10b10a2"},
    {{70}, {56}, 0, {}, nullptr, "r16"},
    {{77}, {35}, 0, {}, nullptr, "r16g16"},
    {{84}, {}, 0, {}, nullptr, "r16g16b16"},
    {{91}, {11}, 36, {}, nullptr, "r16g16b16a16"},

    {{76}, {54}, 111, {}, nullptr, "r16", floats},
    {{83}, {34}, 112, {}, nullptr, "r16g16", floats},
    {{90}, {}, 0, {}, nullptr, "r16g16b16", floats},
    {{97}, {10}, 113, {}, nullptr, "r16g16b16a16", floats},
    {{100}, {41}, 114, {}, nullptr, "r32", floats},
    {{103}, {16}, 115, {}, nullptr, "r32g32", floats},
    {{106}, {6}, 0, {}, nullptr, "r32g32b32", floats},
    {{109}, {2}, 116, {}, nullptr, "r32g32b32a32", floats},
    {{122}, {26}, 0, {}, nullptr, "r11g11b10", floats},
    {{123}, {67}, 0, {}, nullptr, "r9g9b9x5", PlainFormat::Numbers::shared_exponent},
});

template <class Matches>
std::optional<TexelFormat> find_texel_format(std::uint32_t number, const Matches& matches) {
    const auto* row = std::ranges::find_if(numbered_formats, matches);
    if (number == 0 || row == numbered_formats.end()) return std::nullopt;
    if (row->blocks != nullptr) return *row->blocks;
    return PlainFormat::of(row->fields, row->numbers);
}

}  // namespace

std::optional<TexelFormat> format_of_vulkan(std::uint32_t vk_format) {
    return find_texel_format(
        vk_format, [&](const NumberedFormat& row) { return std::ranges::count(row.vulkan, vk_format) > 0; });
}

std::optional<TexelFormat> format_of_dxgi(std::uint32_t dxgi_format) {
    return find_texel_format(dxgi_format, [&](const NumberedFormat& row) {
        return std::ranges::count(row.dxgi, dxgi_format) > 0;
    });
}

std::optional<TexelFormat> format_of_four_cc(FileBytes code) {
    const std::uint32_t number = field_at(code, 0);
    return find_texel_format(number, [&](const NumberedFormat& row) {
        return row.direct3d_9 == number || std::ranges::count(row.letters, as_text(code)) > 0;
    });
}

}  // namespace tessera::codecs
