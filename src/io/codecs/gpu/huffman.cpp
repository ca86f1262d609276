#include "io/codecs/gpu/huffman.hpp"

#include <array>

namespace tessera::codecs {
namespace {

constexpr std::uint32_t longest_huffman_code = 16;

/// The lengths of a code are themselves coded. The symbols above the longest length stand for these runs.
struct LengthRun {
    bool repeats_last;
    int count_bits;
    std::uint32_t least_count;
};
constexpr std::array<LengthRun, 4> length_runs{{{false, 3, 3}, {false, 7, 11}, {true, 2, 3}, {true, 7, 7}}};
constexpr std::array<std::uint8_t, 21> length_symbol_order{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                           11, 4,  12, 3,  13, 2, 14, 1, 15, 16};

}  // namespace

void refuse_basis_data() { throw Error("the KTX2 image is damaged: its BasisLZ data is not valid"); }

std::uint32_t BitStream::take_chunks(int chunk_bits) {
    std::uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += chunk_bits) {
        value |= take(chunk_bits) << shift;
        if (take(1) == 0) return value;
    }
    refuse_basis_data();
}

HuffmanCode::HuffmanCode(BitStream& stream) : HuffmanCode(read_lengths(stream)) {}

HuffmanCode::HuffmanCode(std::span<const std::uint8_t> lengths) {
    std::array<std::uint32_t, longest_huffman_code + 1> counts{};
    for (const int length : lengths) {
        if (length > 0) ++counts[length];
        longest_ = std::max(longest_, length);
    }
    std::array<std::uint32_t, longest_huffman_code + 1> next_code{};
    for (int length = 1; length <= longest_; ++length)
        next_code[length] = 2 * (next_code[length - 1] + counts[length - 1]);
    entries_.resize(std::size_t{1} << longest_);
    if (next_code[longest_] + counts[longest_] > entries_.size()) refuse_basis_data();

    for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        const int length = lengths[symbol];
        if (length == 0) continue;
        // The stream holds a code's top bit first, and any bits may follow it.
        const std::size_t first = reversed_bits(next_code[length]++, length);
        for (std::size_t bits = first; bits < entries_.size(); bits += std::size_t{1} << length)
            entries_[bits] = {std::uint16_t(symbol), std::uint16_t(length)};
    }
}

std::vector<std::uint8_t> HuffmanCode::read_lengths(BitStream& stream) {
    const std::size_t symbols = stream.take(14);
    if (symbols == 0) return {};
    const std::size_t stored = stream.take(5);
    if (stored > length_symbol_order.size()) refuse_basis_data();
    std::array<std::uint8_t, length_symbol_order.size()> lengths_of_lengths{};
    for (std::size_t i = 0; i < stored; ++i)
        lengths_of_lengths[length_symbol_order[i]] = std::uint8_t(stream.take(3));
    const HuffmanCode length_code(lengths_of_lengths);

    std::vector<std::uint8_t> lengths;
    while (lengths.size() < symbols) {
        const std::uint32_t symbol = length_code.decode(stream);
        if (symbol <= longest_huffman_code) {
            lengths.push_back(std::uint8_t(symbol));
            continue;
        }
        const LengthRun& run = length_runs[symbol - longest_huffman_code - 1];
        if (run.repeats_last && (lengths.empty() || lengths.back() == 0)) refuse_basis_data();
        const std::uint8_t length = run.repeats_last ? lengths.back() : 0;
        lengths.insert(lengths.end(), run.least_count + stream.take(run.count_bits), length);
    }
    if (lengths.size() != symbols) refuse_basis_data();
    return lengths;
}

}  // namespace tessera::codecs
