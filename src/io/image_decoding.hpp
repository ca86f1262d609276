#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessera {

/// Reads only the header. Throws LimitError for an image that is too large, and Error for what is no image.
std::uint64_t count_image_pixels(std::span<const std::byte> bytes);

}  // namespace tessera
