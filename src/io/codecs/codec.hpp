// What a decoder of one image format provides. image_decoding.cpp lists the decoders, and checks the limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <tessera/image/image.hpp>

namespace tessera::codecs {

/// A whole file, shorter than 2 GB.
using FileBytes = std::span<const std::byte>;

struct ImageHeader {
    std::int64_t width = 0;
    std::int64_t height = 0;
    /// Of the decoded rows: srgb8 or rgba32f.
    PixelFormat format = PixelFormat::srgb8;
    /// False if the file has no way to make a pixel see-through.
    bool has_alpha = true;
    /// If it is not empty, a file that ends with these bytes passes Codec::looks_whole, and need not be read
    /// for that.
    std::string_view whole_ending;

    friend bool operator==(const ImageHeader&, const ImageHeader&) = default;
};

/// The functions throw Error for a fault in the file, and only std::bad_alloc for a lack of memory.
struct Codec {
    /// By the first bytes.
    bool (*recognizes)(std::string_view file);
    /// Allocates nothing in proportion to the image. Given only the start of the file, it gives the
    /// same header or throws.
    ImageHeader (*read_header)(FileBytes file);
    /// Gives `take` every row, top first. `header` is within the limits.
    void (*decode)(FileBytes file, const ImageHeader& header, const RowSink& take);
    /// The format's best compression. A file that claims more is refused before any memory is allocated.
    std::int64_t most_pixels_per_byte = std::int64_t{max_image_size} * max_image_size;
    /// Whether a check far quicker than decoding finds no damage. Null if the format allows no such check.
    bool (*looks_whole)(FileBytes file) = nullptr;
};

extern const Codec bmp, dds, exr, gif, jpeg, ktx2, png, radiance, tga, tiff, webp;

/// For the kinds of PNG that png.cpp does not decode itself.
void decode_with_stb(FileBytes file, const ImageHeader& header, const RowSink& take);
/// A 16-bit PNG as rgba32f from 0 to 1, with no transfer function. Any other image gives one with no pixels.
Image decode_16_bit_png(FileBytes file);

inline const std::uint8_t* unsigned_bytes(FileBytes file) {
    return reinterpret_cast<const std::uint8_t*>(file.data());
}

}  // namespace tessera::codecs
