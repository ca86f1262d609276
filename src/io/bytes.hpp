// Numbers in binary files. Unless a reader says otherwise they are little-endian, as the machine is.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace tessera {

static_assert(std::endian::native == std::endian::little);

/// The caller has checked that all of its bytes are there.
template <class Value>
Value load_unaligned(const void* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The lowest `length` bits in the opposite order. Deflate and BasisLZ store Huffman codes that way.
constexpr std::uint32_t reversed_bits(std::uint32_t code, int length) {
    std::uint32_t reversed = 0;
    for (int bit = 0; bit < length; ++bit) reversed = 2 * reversed + (code >> bit & 1);
    return reversed;
}

}  // namespace tessera
