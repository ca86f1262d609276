#include "io/codecs/png_filters.hpp"

#include <algorithm>
#include <array>

#include <tessera/error.hpp>

#include "io/codecs/codec.hpp"

namespace tessera::codecs {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

/// Whichever of the three is nearest to left + above - corner, in a form that needs no branch.
int paeth_prediction(int left, int above, int corner) {
    const int threshold = 3 * corner - above - left;
    const int low = std::min(left, above);
    const int high = std::max(left, above);
    const int unless_high = high <= threshold ? low : corner;
    return threshold <= low ? high : unless_high;
}

template <int PixelBytes, class Predict>
void add_predictions(std::uint8_t* row, const std::uint8_t* above, std::size_t size, Predict predict) {
    std::array<int, PixelBytes> left{};
    std::array<int, PixelBytes> corner{};
    for (std::size_t at = 0; at < size; at += PixelBytes) {
        for (int i = 0; i < PixelBytes; ++i) {
            const int upper = above[at + i];
            left[i] = row[at + i] = std::uint8_t(row[at + i] + predict(left[i], upper, corner[i]));
            corner[i] = upper;
        }
    }
}

template <int PixelBytes>
void unfilter_row(PngFilter filter, std::uint8_t* row, const std::uint8_t* above, std::size_t size) {
    const auto add = [&](auto predict) { add_predictions<PixelBytes>(row, above, size, predict); };
    switch (filter) {
        case PngFilter::none: return;
        case PngFilter::sub: return add([](int left, int, int) { return left; });
        case PngFilter::up: return add_predictions<1>(row, above, size, [](int, int up, int) { return up; });
        case PngFilter::average: return add([](int left, int up, int) { return (left + up) >> 1; });
        case PngFilter::paeth:
            return add([](int left, int up, int corner) { return paeth_prediction(left, up, corner); });
    }
    throw Error("the PNG image is damaged: a row has an unknown filter");
}

}  // namespace

PngRows::PngRows(std::size_t width, int pixel_bytes)
    : pixel_bytes_(pixel_bytes),
      line_bytes_(1 + width * pixel_bytes),
      lines_((strip_rows + 1) * line_bytes_ + sizeof(std::uint64_t)) {}

std::span<std::uint8_t> PngRows::room_for(int count) {
    if (count_ > 0) std::copy_n(&lines_[count_ * line_bytes_], line_bytes_, lines_.begin());
    count_ = count;
    return {&lines_[line_bytes_], count * line_bytes_};
}

void PngRows::unfilter() {
    const auto unfilter_one = pixel_bytes_ == 1   ? unfilter_row<1>
                              : pixel_bytes_ == 2 ? unfilter_row<2>
                              : pixel_bytes_ == 3 ? unfilter_row<3>
                              : pixel_bytes_ == 4 ? unfilter_row<4>
                              : pixel_bytes_ == 6 ? unfilter_row<6>
                                                  : unfilter_row<8>;
    for (int y = 1; y <= count_; ++y) {
        std::uint8_t* line = &lines_[y * line_bytes_];
        unfilter_one(PngFilter(line[0]), line + 1, line + 1 - line_bytes_, line_bytes_ - 1);
    }
}

}  // namespace tessera::codecs
