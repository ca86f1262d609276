// Arithmetic on the two 16-bit halves of each Int lane at once.
#pragma once

#include <tessera/simd/packet.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

TESSERA_INLINE Register<std::int16_t> halves_of(Register<std::int32_t> words) {
    return hn::BitCast(Tag<std::int16_t>(), words);
}

/// a + (b - a) * weight / 32768, rounded, for halves from 0 to 32767.
template <int... P>
TESSERA_INLINE PacketOf<std::int32_t, P...> mix_halves(PacketOf<std::int32_t, P...> a,
                                                       PacketOf<std::int32_t, P...> b,
                                                       PacketOf<std::int32_t, P...> weight) {
    return {FromParts(), hn::Add(halves_of(a.part[P]),
                                 hn::MulFixedPoint15(hn::Sub(halves_of(b.part[P]), halves_of(a.part[P])),
                                                     halves_of(weight.part[P])))...};
}

template <int... P>
TESSERA_INLINE PacketOf<std::int32_t, P...> min_halves(PacketOf<std::int32_t, P...> a,
                                                       PacketOf<std::int32_t, P...> b) {
    return {FromParts(), hn::Min(halves_of(a.part[P]), halves_of(b.part[P]))...};
}

template <int... P>
TESSERA_INLINE PacketOf<std::int32_t, P...> max_halves(PacketOf<std::int32_t, P...> a,
                                                       PacketOf<std::int32_t, P...> b) {
    return {FromParts(), hn::Max(halves_of(a.part[P]), halves_of(b.part[P]))...};
}

/// Copies each lane's low half to its high half.
template <int... P>
TESSERA_INLINE PacketOf<std::int32_t, P...> in_both_halves(PacketOf<std::int32_t, P...> value) {
    alignas(16) static constexpr std::array<std::uint8_t, 16> low_twice = {0, 1, 0, 1, 4,  5,  4,  5,
                                                                           8, 9, 8, 9, 12, 13, 12, 13};
    const Tag<std::uint8_t> bytes;
    return {FromParts(), hn::TableLookupBytes(hn::BitCast(bytes, value.part[P]),
                                              hn::LoadDup128(bytes, low_twice.data()))...};
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
