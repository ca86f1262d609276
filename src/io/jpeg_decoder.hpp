// JPEG through libjpeg-turbo, since stb_image writes out of bounds on damaged files.
// The caller checks limits.
#pragma once

#include <cstddef>
#include <span>

#include <tessera/image/image.hpp>

namespace tessera {

/// Reads only the header. False if that is damaged.
bool measure_jpeg(std::span<const std::byte> bytes, int& width, int& height);

/// Throws Error if the image is damaged or truncated.
Image decode_jpeg(std::span<const std::byte> bytes);

}  // namespace tessera
