// What KHR_meshopt_compression added to the older extension, and Debian 12's meshoptimizer lacks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tessera::gltf {

/// The first byte of such a stream.
inline constexpr std::uint8_t attributes_version_1 = 0xa1;

/// Fills `out` with elements of `stride` bytes, a multiple of 4 up to 256. False if the stream is damaged.
bool decode_attributes_version_1(std::span<const std::uint8_t> stream, std::size_t stride,
                                 std::span<std::byte> out);

/// From YCoCg to RGBA, in place. `stride` is 4 or 8.
void decode_color_filter(std::span<std::byte> colors, std::size_t stride);

}  // namespace tessera::gltf
