#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <tessera/image/image.hpp>

#include "io/codecs/codec.hpp"

namespace tessera {

/// An image file whose header has been read and held to the limits. It points into the file's bytes.
class EncodedImage {
public:
    /// Throws Error for an image that is too large, and for what is no image.
    explicit EncodedImage(std::span<const std::byte> file);

    [[nodiscard]] const codecs::ImageHeader& header() const { return header_; }
    /// Whether a check far quicker than decoding finds no damage. True if the format allows none.
    [[nodiscard]] bool looks_whole() const;

    /// These throw Error if the image is damaged. The first needs memory for only a few rows, in most
    /// formats.
    void decode(const RowSink& take) const;
    [[nodiscard]] Image decode() const;
    /// As load_image_in_full.
    [[nodiscard]] Image decode_in_full() const;

private:
    std::span<const std::byte> file_;
    const codecs::Codec* codec_;
    codecs::ImageHeader header_;
};

/// From the start of a file, so that an image past the limits is refused before the rest is read.
/// Throws Error for that, for what is no image, and if the header goes on past `start`.
codecs::ImageHeader read_image_header(std::span<const std::byte> start, std::uint64_t file_size);

}  // namespace tessera
