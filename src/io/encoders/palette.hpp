#pragma once

#include <cstdint>
#include <vector>

#include <tessera/image/image.hpp>

namespace tessera::encoders {

struct PalettedImage {
    /// Stands for no colour at all.
    static constexpr std::uint8_t clear_index = 255;

    /// At most 255 colours.
    std::vector<Rgba8> palette;
    /// Row by row.
    std::vector<std::uint8_t> indices;
};

/// Reduces an image to the colours that suit it best, and dithers its alpha to clear and solid pixels.
/// The corner's colour stays exact, so that a plain background is the same in each frame.
PalettedImage quantize(ConstImageView image);

}  // namespace tessera::encoders
