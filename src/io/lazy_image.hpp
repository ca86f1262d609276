#pragma once

#include <cstdint>
#include <string>

#include <tessera/image/texture.hpp>
#include <tessera/io/load_options.hpp>

#include "io/codecs/codec.hpp"
#include "io/file_piece.hpp"

namespace tessera {

/// An image file of which only the header has been read. It is cheap to copy, and may outlive the load.
class LazyImage {
public:
    /// `name` goes before the cause in every Error. Throws one for an image past the limits, or for no image.
    LazyImage(FilePiece file, std::string name);

    [[nodiscard]] const codecs::ImageHeader& header() const { return header_; }

    /// If the options put decoding off, looks for damage now, and throws Error if there is any. Strict
    /// options decode the image for that; others trust a file that is whole and has the right checksums.
    void check(const LoadOptions& options) const;

    [[nodiscard]] Image decode() const;
    [[nodiscard]] Image decode_in_full() const;
    /// `format`, srgb8 or rgba8, says what the bytes of an image mean. Floats stay floats.
    [[nodiscard]] TextureSource texture_source(PixelFormat format) const;

private:
    template <class Job>
    auto with_contents(const Job& job) const;

    FilePiece file_;
    std::string name_;
    codecs::ImageHeader header_;
};

/// Whether a texture of that size is left to load on demand.
bool is_decoded_later(std::int64_t width, std::int64_t height, const LoadOptions& options);

/// Now or on demand, as the options say.
Texture texture_from(TextureSource source, const LoadOptions& options);

}  // namespace tessera
