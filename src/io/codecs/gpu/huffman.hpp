// The bit streams and Huffman codes of BasisLZ.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "io/codecs/gpu/bits.hpp"

namespace tessera::codecs {

[[noreturn]] void refuse_basis_data();

/// Throws Error rather than take bits past its end.
class BitStream {
public:
    explicit BitStream(FileBytes bytes) : bytes_(bytes) {}

    /// Up to 32 bits, with zeros past the end.
    [[nodiscard]] std::uint32_t peek(int count) const {
        const FileBytes rest = bytes_.subspan(position_ / 8);
        std::uint64_t word = 0;
        if (rest.size() >= sizeof word) {
            word = load_unaligned<std::uint64_t>(rest.data());
        } else {
            std::ranges::copy(rest, reinterpret_cast<std::byte*>(&word));
        }
        return std::uint32_t(low_bits(word >> position_ % 8, count));
    }
    void skip(int count) {
        if ((position_ += count) > 8 * bytes_.size()) refuse_basis_data();
    }
    std::uint32_t take(int count) {
        const std::uint32_t value = peek(count);
        skip(count);
        return value;
    }
    /// A number in chunks of so many bits, each followed by a bit that says whether another follows.
    std::uint32_t take_chunks(int chunk_bits);

private:
    FileBytes bytes_;
    std::size_t position_ = 0;
};

/// A canonical code, as in Deflate.
class HuffmanCode {
public:
    /// Reads the code itself. One with no symbols is an Error only if it is used.
    explicit HuffmanCode(BitStream& stream);

    std::uint32_t decode(BitStream& stream) const {
        const Entry entry = entries_[stream.peek(longest_)];
        if (entry.length == 0) refuse_basis_data();
        stream.skip(entry.length);
        return entry.symbol;
    }

private:
    struct Entry {
        std::uint16_t symbol, length;
    };

    explicit HuffmanCode(std::span<const std::uint8_t> lengths);
    static std::vector<std::uint8_t> read_lengths(BitStream& stream);

    /// By the stream's next `longest_` bits, which are at most 16.
    std::vector<Entry> entries_;
    int longest_ = 0;
};

}  // namespace tessera::codecs
