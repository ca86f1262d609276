#include "texels.hpp"

#include <bit>

namespace tessera::python {
namespace {

/// For each channel, the sRGB byte that a texture stores as each rgba15 value, or -1.
std::array<std::vector<std::int16_t>, 4> bytes_by_texel_value() {
    Image ramp(256, 1);
    for (int byte = 0; byte < 256; ++byte) ramp.at(byte, 0) = Rgba8(std::uint8_t(byte));
    const Image stored = Texture(ramp, Mipmaps::no).copy_of_level();
    const auto values = stored.pixels<std::uint16_t>();
    std::array<std::vector<std::int16_t>, 4> bytes;
    bytes.fill(std::vector<std::int16_t>(UINT16_MAX + 1, -1));
    for (std::size_t i = 0; i < values.size(); ++i) bytes[i % 4][values[i]] = std::int16_t(i / 4);
    return bytes;
}

}  // namespace

Image smallest_image_of(const Texture& texture) {
    Image level = texture.copy_of_level();
    if (level.format() != PixelFormat::rgba15) return level;
    const auto byte_of = bytes_by_texel_value();
    const auto values = level.pixels<std::uint16_t>();
    Image encoded(level.width(), level.height());
    const auto bytes = encoded.pixels<std::uint8_t>();
    for (std::size_t i = 0; i < values.size(); ++i) {
        const int byte = byte_of[i % 4][values[i]];
        if (byte < 0) return level;
        bytes[i] = std::uint8_t(byte);
    }
    return encoded;
}

std::vector<std::uint16_t> sharp_texels_of(const CubeMap& map) {
    const std::size_t size = map.size();
    std::vector<std::uint16_t> values;
    values.reserve(6 * size * size * 3);
    for (std::size_t face = 0; face < 6; ++face) {
        for (std::size_t y = 0; y < size; ++y) {
            const CubeMap::Texel* row = map.texels() + (face * (size + 2) + y + 1) * map.pitch() + 1;
            for (const auto& [red, green, unused, blue] : std::span(row, size))
                values.insert(values.end(), {red, green, blue});
        }
    }
    return values;
}

CubeMap cube_map_of(int size, const std::vector<std::uint16_t>& sharp_texels) {
    Image image(size, size, PixelFormat::rgba32f);
    if (sharp_texels.size() != std::size_t{6} * size * size * 3) throw Error("a cube map lacks texels");
    const std::uint16_t* next = sharp_texels.data();
    const auto next_face = [&] {
        for (glm::vec4& pixel : image.pixels<glm::vec4>()) {
            for (int channel = 0; channel < 3; ++channel)
                pixel[channel] = std::bit_cast<float>(std::uint32_t{*next++} << 16);
        }
        return Texture(image, Mipmaps::no);
    };
    const std::array faces{next_face(), next_face(), next_face(), next_face(), next_face(), next_face()};
    std::array<const Texture*, 6> pointers{};
    for (std::size_t i = 0; i < faces.size(); ++i) pointers[i] = &faces[i];
    return CubeMap::from_faces(pointers);
}

}  // namespace tessera::python
