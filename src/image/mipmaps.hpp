// Making mip levels, a row at a time. A texel is the mean of the area that it covers in the level before.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <tessera/image/texture.hpp>

namespace tessera {

constexpr int level_size(int size, int level) { return std::max(1, size >> level); }

/// The last of the rows that row `y` of the next level is made from. The first is row 2y.
constexpr int last_source_row(int y, int source_height) {
    return source_height == 1 ? 0 : 2 * y + 1 + source_height % 2;
}

/// What one row of a mip level is made from.
struct SourceRows {
    /// Rows 2y, 2y + 1 and 2y + 2 of the level before, or last_source_row in place of any that is past it.
    std::array<const std::byte*, 3> rows;
    /// Of the level before.
    int width, height;
    PixelFormat format;
};

/// Writes row `y` of the next level.
void downsample_row(const SourceRows& source, int y, std::byte* out);

/// For each sRGB code, its linear value in 15 bits.
using SrgbTable = std::array<std::uint16_t, 256>;

/// From srgb8 to rgba15.
void decode_srgb_row(const SrgbTable& table, const std::byte* in, std::byte* out, int width);

/// Turns rows of an image into rows of a texture: srgb8 becomes rgba15, and the rest is copied.
class TexelConverter {
public:
    explicit TexelConverter(PixelFormat from);
    void convert_row(ConstImageView image, int y, std::byte* out) const;

private:
    SrgbTable linear_;
};

/// Whether any alpha is below 1.
bool is_see_through(ConstImageView image);

/// Receives a row of a level that is not kept whole.
using PassingRow = std::function<void(int level, int y, const std::byte* texels)>;

/// Reads the source once, and makes each of `levels` as its rows arrive. Those without pixels take memory for
/// only a few rows, which go to `passing_row`. Returns whether the image is see-through.
bool stream_mipmaps(const TextureSource& source, std::span<const ImageView> levels,
                    const PassingRow& passing_row = {});

}  // namespace tessera
