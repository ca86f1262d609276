// Finished pictures and animations, in the formats that browsers show.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class PictureFormat : std::uint8_t {
    png,
    jpeg,  ///< It has no alpha, so what is see-through is laid over white.
    webp,  ///< At most 16,383 pixels a side.
    gif,   ///< 256 colours. What is partly see-through is dithered.
};

/// For JPEG and WebP, from 1 to 100. A WebP file of quality 100 is lossless.
inline constexpr int default_image_quality = 90;

/// The bytes of a file that holds an srgb8 or rgba8 image.
std::vector<std::byte> encode_picture(ConstImageView image, PictureFormat format,
                                      int quality = default_image_quality);

/// Writes a .png, .jpg, .jpeg, .webp or .gif file, which appears whole or not at all.
void save_image(ConstImageView image, const std::filesystem::path& file, int quality = default_image_quality);

/// Joins GIF or WebP files of one size, from encode_picture, into an animation that loops. Since each frame
/// is encoded on its own, they can be encoded side by side.
std::vector<std::byte> join_animation(std::span<const std::vector<std::byte>> frames, PictureFormat format,
                                      double frames_per_second);

}  // namespace tessera
#pragma GCC visibility pop
