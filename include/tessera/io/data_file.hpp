// Files for images that hold data rather than a picture. Each encoder gives a file's bytes, for write_file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include <tessera/image/image.hpp>
#include <tessera/image/pixel_mask.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// A NumPy array of the image's first `channels` channels, in their own number type. Its shape is
/// (height, width) for one channel, else (height, width, channels). Throws Error if the image has fewer.
std::vector<std::byte> encode_npy(ConstImageView image, int channels);

/// A lossless OpenEXR file of an rgba32f, r32f or r32u image. Each letter of `channels` names the next
/// channel, as in "RGB" or "Y". With "RGBA", colour is multiplied by alpha, as the format requires.
std::vector<std::byte> encode_exr(ConstImageView image, std::string_view channels);

/// A 16-bit grey PNG of an r32f or r32u image, each value times `scale` and rounded.
/// Throws Error if one does not fit. A value above 0 is never rounded to 0, which means "nothing here".
std::vector<std::byte> encode_png16(ConstImageView image, double scale = 1);

/// An 8-bit grey PNG: 255 in the mask, and else 0.
std::vector<std::byte> encode_mask_png(const PixelMask& mask);

/// As load_image, except that a 16-bit PNG keeps every bit: it becomes rgba32f, with 65535 as 1.
Image load_image_in_full(const std::filesystem::path& file);

}  // namespace tessera
#pragma GCC visibility pop
