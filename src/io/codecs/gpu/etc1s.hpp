// ETC1S under BasisLZ, Basis Universal's codec for small files, as the KTX 2.0 specification defines it.
// Each block is two indices into codebooks that the whole file shares: its four colours, and which texel has
// which.
#pragma once

#include <cstdint>
#include <vector>

#include "io/codecs/gpu/blocks.hpp"
#include "io/codecs/gpu/huffman.hpp"

namespace tessera::codecs {

/// What a KTX2 file's supercompression global data holds for all its images.
struct Etc1sCodebooks {
    /// `data` follows the image descriptors, and `header` comes before them.
    Etc1sCodebooks(FileBytes header, FileBytes data);

    /// Each is darkest first.
    std::vector<std::array<Rgba8, 4>> palettes;
    /// Two bits for each texel.
    std::vector<std::uint32_t> selectors;

    struct SliceCodes {
        HuffmanCode predictions, palette_steps, selectors, selector_runs;
        std::uint32_t history_size;
    } codes;
};

/// The colour of one image, or its alpha as a grey. Each block depends on those before it.
class Etc1sSlice {
public:
    /// The codebooks must outlive the slice.
    Etc1sSlice(const Etc1sCodebooks& codebooks, FileBytes data, int blocks_across);

    /// The next block, row by row. Throws Error if the data is damaged.
    Block next();

private:
    std::uint32_t next_group_of_predictions();
    std::uint32_t next_palette();
    std::uint32_t next_selector();

    const Etc1sCodebooks& codebooks_;
    BitStream stream_;
    std::size_t x_ = 0, y_ = 0;

    /// For each 2 x 2 blocks of the current two rows: four codes of 2 bits, for where a palette comes from.
    std::vector<std::uint8_t> predictions_;
    std::uint32_t last_predictions_ = 0;
    std::uint64_t prediction_run_ = 0;
    std::vector<std::uint16_t> row_, row_above_;
    std::uint32_t last_palette_ = 0;

    /// Recent selectors. New ones take turns in the back half, and each use moves one halfway to the front.
    std::vector<std::uint16_t> history_;
    std::size_t next_in_history_;
    std::uint64_t selector_run_ = 0;
};

}  // namespace tessera::codecs
