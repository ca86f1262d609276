// Undoing the filters of PNG, which store each byte as its difference from a prediction.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tessera {

/// With PNG's numbers.
enum class Predictor : std::uint8_t { none, left, above, average, paeth };

/// Some rows of an image, a pixel to a word, and the row before them.
class PredictedStrip {
public:
    static constexpr int rows = 32;
    /// Words beyond each end of a row. Those before it are zeros, as the predictors take them to be.
    static constexpr int padding = rows + 4;

    explicit PredictedStrip(int width) : width_(width), words_((rows + 1) * pitch()) {}

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] std::ptrdiff_t pitch() const { return width_ + 2 * padding; }
    /// From -1 on.
    [[nodiscard]] std::uint32_t* row(int y) { return &words_[(y + 1) * pitch() + padding]; }

    std::array<Predictor, rows> predictors{};

private:
    int width_;
    std::vector<std::uint32_t> words_;
};

/// Spreads packed pixels of 1 to 4 channels to a word each. Of a channel of two bytes, it keeps only the
/// first.
void spread_to_words(const std::uint8_t* pixels, int channels, int channel_bytes, std::uint32_t* words,
                     int width);

/// Turns the strip's differences into pixels, and makes its last row the row before the next strip.
void add_predictions(PredictedStrip& strip);

}  // namespace tessera
