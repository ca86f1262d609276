// Each pixel depends on the one to its left, so a row cannot be vectorised. But row y can work on pixel x
// while row y + 1 works on pixel x - 1, and so on down the strip: a diagonal front, with one row in each
// lane.
#include "image/row_prediction.hpp"

#include <algorithm>
#include <cstring>

#include <tessera/simd/detail/gather.hpp>

namespace tessera::inline TESSERA_ISA::prediction {
namespace {

namespace hn = simd::hn;
using simd::part_count;
using simd::PartInt;
using simd::register_lanes;
using Bytes = simd::Register<std::uint8_t>;

TESSERA_INLINE Bytes bytes_of(PartInt words) { return hn::BitCast(simd::Tag<std::uint8_t>(), words.part[0]); }
TESSERA_INLINE PartInt words_of(Bytes bytes) {
    return {simd::FromParts(), hn::BitCast(simd::Tag<std::int32_t>(), bytes)};
}

/// Whichever of the three is nearest to left + above - corner, in a form that never leaves 8 bits: the corner
/// wins only if it lies in the middle third between the other two, and otherwise the one farther from it
/// does.
TESSERA_INLINE Bytes paeth(Bytes left, Bytes above, Bytes corner) {
    const Bytes low = hn::Min(left, above);
    const Bytes high = hn::Max(left, above);
    const Bytes down = hn::SaturatedSub(corner, low);
    const Bytes up = hn::SaturatedSub(high, corner);
    const auto is_half_or_less = [](Bytes a, Bytes b) {
        return hn::Eq(hn::Min(a, hn::SaturatedSub(b, a)), a);
    };
    return hn::IfThenElse(is_half_or_less(up, down), low,
                          hn::IfThenElse(is_half_or_less(down, up), high, corner));
}

/// One register's worth of rows.
class RowGroup {
public:
    TESSERA_INLINE void start(const Predictor* predictors) {
        std::array<std::int32_t, register_lanes> numbers{};
        std::transform(predictors, predictors + register_lanes, numbers.begin(),
                       [](Predictor p) { return int(p); });
        for (std::size_t i = 0; i < uses_.size(); ++i)
            uses_[i] = select(PartInt::load(numbers.data()) == int(i), PartInt(-1), PartInt(0));
    }

    /// The pixels that the last step made, each moved to the next lane, and the last to the first.
    [[nodiscard]] TESSERA_INLINE PartInt rotated() const {
        const PartInt lane_before = (PartInt::iota() - 1) & (register_lanes - 1);
        return {simd::FromParts(), simd::permute<std::int32_t>(left_.part[0], lane_before.part[0])};
    }

    TESSERA_INLINE PartInt step(PartInt differences, PartInt above) {
        const auto where = [&](Predictor predictor, PartInt value) { return uses_[int(predictor)] & value; };
        // The instruction rounds up, and PNG down.
        const PartInt average = words_of(hn::AverageRound(bytes_of(left_ ^ -1), bytes_of(above ^ -1))) ^ -1;
        const PartInt prediction =
            where(Predictor::left, left_) | where(Predictor::above, above) |
            where(Predictor::average, average) |
            where(Predictor::paeth, words_of(paeth(bytes_of(left_), bytes_of(above), bytes_of(corner_))));
        corner_ = above;
        return left_ = words_of(hn::Add(bytes_of(differences), bytes_of(prediction)));
    }

private:
    /// For each predictor, all ones in the lanes that use it.
    std::array<PartInt, 5> uses_;
    PartInt left_ = 0;
    PartInt corner_ = 0;
};

/// The inverse of QuadReader::gather.
TESSERA_INLINE void scatter_quads(const std::array<PartInt, 4>& words, std::uint32_t* array,
                                  const std::uint32_t* indices) {
    const std::array<PartInt, 4> quads = simd::transpose_quads(words[0], words[1], words[2], words[3]);
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
        const auto lanes = quads[i].lanes();
#pragma GCC unroll 4
        for (int first = 0; first < register_lanes; first += 4)
            std::memcpy(array + indices[first + i], &lanes[first], 4 * sizeof(std::uint32_t));
    }
}

/// One row for each lane, from `first_row` on. The front advances four pixels between trips to memory.
[[gnu::flatten]] void add_to_rows(PredictedStrip& strip, int first_row) {
    std::array<RowGroup, part_count> groups;
    for (int part = 0; part < part_count; ++part)
        groups[part].start(&strip.predictors[first_row + part * register_lanes]);
    const simd::Indices<lane_count> diagonal(Int::iota() * int(strip.pitch() - 1));
    const std::uint32_t* const row_before = strip.row(first_row - 1);
    std::uint32_t* const pixels = strip.row(first_row);

    for (int x = 0, end = strip.width() + lane_count - 1; x < end; x += 4) {
        std::array<std::array<PartInt, 4>, part_count> words;
#pragma GCC unroll 4
        for (int part = 0; part < part_count; ++part)
            words[part] = simd::QuadReader<std::uint32_t, 1>(pixels + x).gather(diagonal.part(part))[0];
#pragma GCC unroll 4
        for (int step = 0; step < 4; ++step) {
            // A lane's pixel above is the one that the lane before has just made.
            PartInt from_above = std::int32_t(row_before[x + step]);
#pragma GCC unroll 4
            for (int part = 0; part < part_count; ++part) {
                const PartInt rotated = groups[part].rotated();
                words[part][step] =
                    groups[part].step(words[part][step], select(PartInt::iota() == 0, from_above, rotated));
                from_above = rotated;
            }
        }
#pragma GCC unroll 4
        for (int part = 0; part < part_count; ++part)
            scatter_quads(words[part], pixels + x, diagonal.part(part));
    }
}

/// A plain loop, which the compiler vectorises.
template <int Channels, int ChannelBytes>
void spread(const std::uint8_t* __restrict pixels, std::uint32_t* __restrict words, std::size_t width) {
    for (std::size_t x = 0; x < width; ++x) {
        std::uint32_t word = 0;
        for (int i = 0; i < Channels; ++i)
            word |= std::uint32_t{pixels[(x * Channels + i) * ChannelBytes]} << (8 * i);
        words[x] = word;
    }
}

}  // namespace
}  // namespace tessera::inline TESSERA_ISA::prediction

namespace tessera {

void spread_to_words(const std::uint8_t* pixels, int channels, int channel_bytes, std::uint32_t* words,
                     int width) {
    using prediction::spread;
    constexpr std::array spreads{spread<1, 1>, spread<2, 1>, spread<3, 1>, spread<4, 1>,
                                 spread<1, 2>, spread<2, 2>, spread<3, 2>, spread<4, 2>};
    spreads[channels - 1 + (channel_bytes - 1) * 4](pixels, words, width);
}

void add_predictions(PredictedStrip& strip) {
    for (int first = 0; first < PredictedStrip::rows; first += lane_count)
        prediction::add_to_rows(strip, first);
    std::copy_n(strip.row(PredictedStrip::rows - 1), strip.width(), strip.row(-1));
}

}  // namespace tessera
