// Several small numbers in one 32-bit word, so that one lane, one load or one addition serves them all.
// Each function works on an int or on a packet of them.
#pragma once

#include <bit>
#include <cstdint>

#include <tessera/simd/detail/target.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Two numbers from 0 to 32767.
template <class Ints>
TESSERA_INLINE constexpr Ints pack_halves(Ints low, Ints high) {
    return low | high << 16;
}
template <class Ints>
TESSERA_INLINE constexpr Ints low_half(Ints word) {
    return word & 0xffff;
}
template <class Ints>
TESSERA_INLINE constexpr Ints high_half(Ints word) {
    return word >> 16;
}
template <class Ints>
TESSERA_INLINE auto both_halves_are_positive(Ints word) {
    // The high half is above 0 exactly if the word is more than the low half alone can hold.
    return (low_half(word) > 0) & (word > 0xffff);
}

/// `limit` is at most 32768.
template <class Ints>
TESSERA_INLINE auto both_halves_are_below(Ints word, int limit) {
    return (low_half(word) < limit) & (word < limit << 16);
}

/// Three numbers from 0 to 255, from the lowest byte up.
template <class Ints>
TESSERA_INLINE constexpr Ints pack_bytes(Ints byte0, Ints byte1, Ints byte2) {
    return byte0 | byte1 << 8 | byte2 << 16;
}
template <class Ints>
TESSERA_INLINE constexpr Ints byte_of(Ints word, int index) {
    return (word >> (8 * index)) & 0xff;
}

/// The positions of a word's set bits, lowest first: `for (const int lane : SetBits(mask.bits()))`.
class SetBits {
public:
    explicit SetBits(std::uint64_t bits) : bits_(bits) {}

    [[nodiscard]] SetBits begin() const { return *this; }
    [[nodiscard]] static SetBits end() { return SetBits(0); }
    int operator*() const { return std::countr_zero(bits_); }
    void operator++() { bits_ &= bits_ - 1; }
    bool operator==(const SetBits&) const = default;

private:
    std::uint64_t bits_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
