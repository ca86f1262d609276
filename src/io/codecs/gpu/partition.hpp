// BC6H, BC7 and UASTC split a block into up to three subsets, each with its own pair of endpoints.
#pragma once

#include <array>
#include <cstdint>

#include "io/codecs/gpu/blocks.hpp"

namespace tessera::codecs {

struct Partition {
    BlockOf<std::uint8_t> subset{};
    /// 1 for one texel of each subset, whose index is stored without its top bit, which is always 0.
    BlockOf<std::uint8_t> is_anchor{};

    /// From a picture of the four rows, in which a, b and c are the subsets and capitals are the anchors.
    constexpr Partition(const char* picture) {  // NOLINT(google-explicit-constructor): for the tables
        for (std::size_t texel = 0; texel < subset.size(); ++texel) {
            const char letter = picture[texel + texel / block_side];
            is_anchor[texel] = letter < 'a' ? 1 : 0;
            subset[texel] = std::uint8_t(letter - (letter < 'a' ? 'A' : 'a'));
        }
    }
};

inline constexpr Partition whole_block = "Aaaa aaaa aaaa aaaa";

/// For BC6H and BC7.
extern const std::array<Partition, 64> bptc_two_subsets, bptc_three_subsets;
/// For UASTC. Its mode 7 has a table of its own.
extern const std::array<Partition, 30> uastc_two_subsets;
extern const std::array<Partition, 19> uastc_mode_7_subsets;
extern const std::array<Partition, 11> uastc_three_subsets;

/// The second endpoint's share, out of 64, for an index of BC6H or BC7: the nearest to even steps.
constexpr int bptc_weight(int index, int bits) {
    const int last = (1 << bits) - 1;
    return (128 * index + last) / (2 * last);
}

}  // namespace tessera::codecs
