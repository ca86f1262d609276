#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Reads a PNG, JPEG, WebP, TIFF, TGA, BMP or GIF file as srgb8, a Radiance HDR or OpenEXR file as rgba32f,
/// and a KTX2 or DDS file as whichever suits it. A cube map's six faces come one below the other.
/// Throws Error, naming the file and the cause.
Image load_image(const std::filesystem::path& file);
/// The same, from a file's bytes.
Image decode_image(std::span<const std::byte> bytes);

/// Writes an srgb8 or rgba8 image, as RGB if it is fully opaque; or an r32u image of values up to 65535, as
/// 16-bit grey. The file appears whole or not at all: on Error, an earlier one is untouched.
/// A name with another format's extension, such as .jpg, is refused.
void save_png(ConstImageView image, const std::filesystem::path& file);
/// The bytes of that file. It says that it is sRGB only if the image is srgb8.
std::vector<std::byte> encode_png(ConstImageView image);

}  // namespace tessera
#pragma GCC visibility pop
