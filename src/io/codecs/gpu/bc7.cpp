#include <algorithm>
#include <bit>
#include <utility>

#include "io/codecs/gpu/bits.hpp"
#include "io/codecs/gpu/partition.hpp"

namespace tessera::codecs {
namespace {

/// All but the first are the widths of fields, in the order of the block.
struct Bc7Mode {
    int subsets;
    int partition_bits, rotation_bits, index_selection_bits;
    int color_bits, alpha_bits;
    /// A P-bit is one more low bit for all the channels of an endpoint, or of both endpoints of a subset.
    int endpoint_p_bits, shared_p_bits;
    int index_bits, second_index_bits;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
    {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
    {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
    {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
    {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
    {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
}};

/// Two for each subset.
using Bc7Endpoints = std::array<glm::ivec4, 6>;

Bc7Endpoints read_bc7_endpoints(BlockBits& bits, const Bc7Mode& mode) {
    const glm::ivec4 widths(mode.color_bits, mode.color_bits, mode.color_bits, mode.alpha_bits);
    Bc7Endpoints endpoints{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int i = 0; i < 2 * mode.subsets; ++i) endpoints[i][channel] = bits.take(widths[channel]);
    }
    const int p_bits = mode.endpoint_p_bits + mode.shared_p_bits;
    int p_bit = 0;
    for (int i = 0; i < 2 * mode.subsets; ++i) {
        if (i % 2 == 0 || mode.shared_p_bits == 0) p_bit = bits.take(p_bits);
        for (int channel = 0; channel < 4; ++channel) {
            int& value = endpoints[i][channel];
            value = widths[channel] == 0
                        ? 255
                        : replicate_bits(value << p_bits | p_bit, widths[channel] + p_bits, 8);
        }
    }
    return endpoints;
}

BlockOf<int> read_bc7_weights(BlockBits& bits, int width, const Partition& partition) {
    BlockOf<int> weights;
    for (std::size_t texel = 0; texel < weights.size(); ++texel)
        weights[texel] = bptc_weight(bits.take(width - partition.is_anchor[texel]), width);
    return weights;
}

}  // namespace

Block decode_bc7(const std::byte* block) {
    BlockBits bits(block);
    if (bits.peek(8) == 0) return {};
    const int mode_number = std::countr_zero(unsigned(bits.peek(8)));
    bits.take(mode_number + 1);
    const Bc7Mode& mode = bc7_modes[mode_number];

    const int partition_number = bits.take(mode.partition_bits);
    const Partition& partition = mode.subsets == 1   ? whole_block
                                 : mode.subsets == 2 ? bptc_two_subsets[partition_number]
                                                     : bptc_three_subsets[partition_number];
    const int rotation = bits.take(mode.rotation_bits);
    const bool swaps_indices = bits.take(mode.index_selection_bits) != 0;
    const Bc7Endpoints endpoints = read_bc7_endpoints(bits, mode);
    BlockOf<int> color_weights = read_bc7_weights(bits, mode.index_bits, partition);
    BlockOf<int> alpha_weights = mode.second_index_bits == 0
                                     ? color_weights
                                     : read_bc7_weights(bits, mode.second_index_bits, partition);
    if (swaps_indices) std::swap(color_weights, alpha_weights);

    Block texels;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const glm::ivec4 weight(color_weights[i], color_weights[i], color_weights[i], alpha_weights[i]);
        const int first = 2 * partition.subset[i];
        texels[i] = (endpoints[first] * (64 - weight) + endpoints[first + 1] * weight + 32) >> 6;
        if (rotation != 0) std::swap(texels[i].a, texels[i][rotation - 1]);
    }
    return texels;
}

}  // namespace tessera::codecs
