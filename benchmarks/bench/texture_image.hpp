#pragma once

#include <tessera/image/texture.hpp>

namespace tessera::bench {

/// One level of a colour or rgba8 texture, in bytes again. Throws Error for a texture of floats.
Image eight_bit_image(const Texture& texture, int level = 0);

}  // namespace tessera::bench
