#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace tessera::codecs {

/// Undoes PNG's filters, a strip of rows at a time. A filtered row is one byte that names its filter, then
/// each byte's difference from what that filter predicts from the pixels to the left and above.
class PngRows {
public:
    PngRows(std::size_t width, int pixel_bytes);

    /// Where the next `count` filtered rows go, up to strip_rows of them.
    std::span<std::uint8_t> room_for(int count);
    /// Throws Error for an unknown filter.
    void unfilter();
    /// One of those rows, without its first byte. A few bytes past its end may be read.
    [[nodiscard]] const std::uint8_t* row(int y) const { return &lines_[(y + 1) * line_bytes_ + 1]; }

private:
    int pixel_bytes_;
    std::size_t line_bytes_;
    int count_ = 0;
    /// The last row of the strip before, then this strip.
    std::vector<std::uint8_t> lines_;
};

}  // namespace tessera::codecs
