// Texture files are little-endian, and their bit fields start at the lowest bit.
#pragma once

#include <cstdint>

#include <tessera/error.hpp>

#include "io/bytes.hpp"
#include "io/codecs/codec.hpp"

namespace tessera::codecs {

/// Throws Error unless all of it is there.
inline FileBytes bytes_within(FileBytes file, std::uint64_t offset, std::uint64_t size) {
    if (offset > file.size() || size > file.size() - offset) throw Error("the image is truncated");
    return file.subspan(offset, size);
}

/// Throws Error unless it is there.
template <class Number = std::uint32_t>
Number field_at(FileBytes file, std::uint64_t offset) {
    return load_unaligned<Number>(bytes_within(file, offset, sizeof(Number)).data());
}

constexpr std::uint64_t low_bits(std::uint64_t value, int count) {
    return value & ((std::uint64_t{1} << count) - 1);
}

/// Widens a value by repeating its bits, so that the largest stays the largest.
constexpr int replicate_bits(int value, int from, int to) {
    int wide = value << (to - from);
    for (int filled = from; filled < to; filled *= 2) wide |= wide >> filled;
    return wide;
}

/// The fields of a 128-bit block, in order.
class BlockBits {
public:
    explicit BlockBits(const std::byte* block)
        : low_(load_unaligned<std::uint64_t>(block)), high_(load_unaligned<std::uint64_t>(block + 8)) {}

    /// From 0 to 31 bits.
    [[nodiscard]] int peek(int count) const { return int(low_bits(low_, count)); }
    int take(int count) {
        const int value = peek(count);
        low_ = low_ >> count | high_ << 1 << (63 - count);  // In two steps, since a shift by 64 is undefined.
        high_ >>= count;
        return value;
    }

private:
    std::uint64_t low_, high_;
};

}  // namespace tessera::codecs
