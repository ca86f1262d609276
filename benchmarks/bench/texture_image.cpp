#include "texture_image.hpp"

#include <algorithm>
#include <cmath>

#include <tessera/error.hpp>

namespace tessera::bench {

Image eight_bit_image(const Texture& texture, int level) {
    Image texels = texture.copy_of_level(level);
    if (texels.format() == PixelFormat::rgba8) return texels;
    if (texels.format() != PixelFormat::rgba15) throw Error("a texture of floats");
    constexpr int one = 32767;
    std::vector<std::uint8_t> encoded(one + 1);
    for (int i = 0; i <= one; ++i)
        encoded[i] = std::uint8_t(std::lround(255 * linear_to_srgb(float(i) / one)));

    Image bytes(texels.width(), texels.height());
    std::ranges::transform(
        texels.pixels<glm::vec<4, std::uint16_t>>(), bytes.pixels<Rgba8>().begin(), [&](auto texel) {
            return Rgba8(encoded[texel.r], encoded[texel.g], encoded[texel.b], texel.a >> 7);
        });
    return bytes;
}

}  // namespace tessera::bench
