#pragma once

#include <tessera/pipeline/detail/draw.hpp>

#include "pipeline/buffer.hpp"
#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The pixels of one block that one triangle covers.
struct Span {
    SampleMasks samples;
    /// The pixels that are shaded: those with any sample, before `narrow` took some away.
    std::uint16_t pixels;
    /// Whether every pixel has either all of its samples or none.
    bool whole_pixels;
    std::uint16_t block;
    /// Where its pixels start in the batch that shades them.
    std::uint32_t first_pixel;

    /// Sets `pixels` and `whole_pixels` from the samples.
    TESSERA_INLINE void summarize(int sample_count) {
        unsigned some = 0;
        unsigned every = whole_block;
        for (int s = 0; s < sample_count; ++s) {
            some |= samples[s];
            every &= samples[s];
        }
        pixels = std::uint16_t(some);
        whole_pixels = some == every;
    }
    /// Keeps only the samples for which `BlockMask passing(int sample, BlockMask covered)` holds, and returns
    /// whether there are any. `pixels` stays as it is, since it says how the shaded values are packed.
    template <class Passing>
    TESSERA_INLINE bool narrow(int sample_count, Passing passing) {
        const std::uint16_t shaded = pixels;
        with_sample_count(sample_count, [&]<int Samples>() {
#pragma GCC unroll 1
            for (int s = 0; s < Samples; ++s)
                samples[s] &= std::uint16_t(passing(s, BlockMask::from_bits(samples[s])).bits());
            summarize(Samples);
        });
        const bool any_left = pixels != 0;
        pixels = shaded;
        return any_left;
    }
    /// Spreads the span's values in one of a batch's output planes over the lanes of their pixels.
    [[nodiscard]] TESSERA_INLINE BlockFloat unpack(const float* plane) const {
        return simd::Expander<simd::Parts<block_pixels>>(pixels)(plane + first_pixel);
    }
};

using BlockColor = std::array<BlockFloat, 4>;

/// For an address from ColorTile::sample_of.
TESSERA_INLINE BlockColor load_block_color(const float* stored) {
    BlockColor color;
    for (int c = 0; c < 4; ++c) color[c] = BlockFloat::load(stored + c * lane_count);
    return color;
}
TESSERA_INLINE void store_block_color(const BlockColor& color, float* stored) {
    for (int c = 0; c < 4; ++c) color[c].store(stored + c * lane_count);
}

/// A shaded span's values, back in the lanes of their pixels.
TESSERA_INLINE BlockColor colors_of(const Span& span, const float* planes, std::size_t plane_size) {
    const float* first = planes + span.first_pixel;
    const auto channels = [&](auto load) __attribute__((always_inline)) {
        return BlockColor{load(first), load(first + plane_size), load(first + 2 * plane_size),
                          load(first + 3 * plane_size)};
    };
    if (span.pixels == whole_block) return channels([](const float* from) { return BlockFloat::load(from); });
    return channels(simd::Expander<simd::Parts<block_pixels>>(span.pixels));
}

/// One target's pixels over a tile.
///
/// Where they have one sample and nothing blends, shaded values are encoded at once. Otherwise samples are
/// kept as linear floats, in cells of one packet each. A cell is not filled until something is drawn in it,
/// and holds a single sample until an edge crosses it, so multisampling costs little inside triangles.
class ColorTile {
public:
    void begin(const TileShape& shape, const Target& target, const Finish& finish, bool blends);
    /// Overwrites the spans' samples with shaded values.
    void write(std::span<const Span> spans, const float* planes, std::size_t plane_size);
    /// Averages each pixel's samples and writes the target.
    void resolve();
    /// Whether values beyond [0, 1] mean nothing to the target: it holds no floats, and nothing tone-maps it.
    [[nodiscard]] bool is_clamped() const { return is_clamped_; }

    /// Makes a block ready to be changed. Returns how many samples it stores: all of them if `apart`.
    TESSERA_INLINE int open(int block, bool apart) {
        const int cell = block / blocks_per_cell;
        if (states_[cell] < (apart ? State::per_sample : State::one_sample)) prepare(cell, apart);
        return states_[cell] == State::per_sample ? shape_.samples : 1;
    }
    /// Channel c of an open block's sample is at this address + c * lane_count.
    [[nodiscard]] TESSERA_INLINE float* sample_of(int block, int sample) const {
        return &values_[offset_of(block / blocks_per_cell, sample) +
                        std::size_t(block % blocks_per_cell) * block_pixels];
    }

private:
    enum class State : std::uint8_t { untouched, one_sample, per_sample };
    static constexpr int blocks_per_cell = lane_count / block_pixels;

    [[nodiscard]] std::size_t offset_of(int cell, int sample) const {
        return (std::size_t(sample) * cell_count_ + cell) * 4 * lane_count;
    }
    void prepare(int cell, bool apart);
    [[nodiscard]] Vec4 load(int cell, int sample) const;
    void store(int cell, int sample, const Vec4& color);
    [[nodiscard]] Vec4 initial_color(int cell);
    /// Fills `pixels_` with what the target starts as, if it has not been filled.
    void need_pixels();
    void write_floats(std::span<const Span> spans, const float* planes, std::size_t plane_size);
    template <PixelFormat Format>
    void write_encoded(std::span<const Span> spans, const float* planes, std::size_t plane_size);
    template <PixelFormat Format>
    void encode_cells();
    /// Copy between the cells and the target's MultisampleImage, which has this format.
    template <PixelFormat Format>
    void read_kept_samples();
    template <PixelFormat Format>
    void write_kept_samples();

    TileShape shape_;
    Target target_;
    Finish finish_;
    bool encodes_at_once_ = false;
    bool is_clamped_ = false;
    int cell_count_ = 0;
    std::array<State, max_tile_blocks> states_{};
    Buffer<float> values_;
    /// In the target's format, block by block.
    Buffer<std::int32_t> pixels_;
    /// A batch's encoded values.
    Buffer<float> encoded_;
    /// One sample of each pixel in the format of a MultisampleImage, block by block.
    Buffer<std::int32_t> one_sample_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
