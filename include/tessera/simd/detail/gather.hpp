// Moving values between memory and lanes, and between lanes.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include <tessera/simd/detail/quads.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

template <class T>
TESSERA_INLINE Register<T> gather_register(const T* table, Register<std::int32_t> index) {
#if HWY_TARGET == HWY_AVX2
    // Not AVX2's gather instruction: QEMU 7.2 gives it wrong results whenever the indices are in register 4.
    using Values [[gnu::vector_size(32)]] = T;
    std::array<std::int32_t, register_lanes> at;
    hn::StoreU(index, Tag<std::int32_t>(), at.data());
    return {decltype(Register<T>::raw)(Values{table[at[0]], table[at[1]], table[at[2]], table[at[3]],
                                              table[at[4]], table[at[5]], table[at[6]], table[at[7]]})};
#else
    return hn::GatherIndex(Tag<T>(), table, index);
#endif
}

/// Lane i is table[index[i]]. Every lane's index must be valid.
template <class T, int... P>
TESSERA_INLINE PacketOf<T, P...> gather1(const T* table, PacketOf<std::int32_t, P...> index) {
    return {FromParts(), gather_register(table, index.part[P])...};
}

template <class T>
TESSERA_INLINE Register<T> permute(Register<T> values, Register<std::int32_t> index) {
    return hn::TableLookupLanes(values, hn::IndicesFromVec(Tag<T>(), index));
}

/// A gather from a table of `Size` values, by permuting registers where few enough hold it.
/// With eight registers, the permutes cost more than the gather on Zen 3.
template <int Size, class T, int... P>
TESSERA_INLINE PacketOf<T, P...> look_up(const T* table, PacketOf<std::int32_t, P...> index) {
    if constexpr (Size == register_lanes) {
        return {FromParts(), permute<T>(hn::LoadU(Tag<T>(), table), index.part[P])...};
    } else if constexpr (Size <= 4 * register_lanes) {
        const auto low = index & (Size / 2 - 1);
        return select(index == low, look_up<Size / 2>(table, low), look_up<Size / 2>(table + Size / 2, low));
    } else {
        return gather1(table, index);
    }
}

/// Writes `N` (1, 2 or 4) packets so that each lane's words lie together, as in a pixel.
template <int N, int... P>
TESSERA_INLINE void store_interleaved(const PacketOf<std::int32_t, P...>* from, std::int32_t* to) {
    const Tag<std::int32_t> tag;
    if constexpr (N == 1) {
        from->store(to);
    } else if constexpr (N == 2) {
        (hn::StoreInterleaved2(from[0].part[P], from[1].part[P], tag, to + N * P * register_lanes), ...);
    } else {
        (hn::StoreInterleaved4(from[0].part[P], from[1].part[P], from[2].part[P], from[3].part[P], tag,
                               to + N * P * register_lanes),
         ...);
    }
}

/// The least of all lanes.
template <class T, int... P>
TESSERA_INLINE T least_lane(PacketOf<T, P...> values) {
    Register<T> least = values.part[0];
    ((least = hn::Min(least, values.part[P])), ...);
    return hn::GetLane(hn::MinOfLanes(Tag<T>(), least));
}

/// A gather for indices that never fall and rise by at most 1 from lane to lane: one load and one permute.
template <class Parts>
class RunReader;

template <int... P>
class RunReader<std::integer_sequence<int, P...>> {
public:
    TESSERA_INLINE RunReader(const std::int32_t* index, int table_start)
        : first_{(index[P * register_lanes] - table_start)...},
          step_{hn::Sub(hn::LoadU(Tag<std::int32_t>(), index + P * register_lanes),
                        hn::Set(Tag<std::int32_t>(), index[P * register_lanes]))...} {}

    /// May read a register's width past the last index.
    TESSERA_INLINE PacketOf<float, P...> operator()(const float* table) const {
        return {FromParts(), permute<float>(hn::LoadU(Tag<float>(), table + first_[P]), step_[P])...};
    }

private:
    std::ptrdiff_t first_[sizeof...(P)];
    Register<std::int32_t> step_[sizeof...(P)];
};

TESSERA_INLINE int count_in_part(std::uint32_t bits, int part) {
    return std::popcount(bits >> (part * register_lanes) & ((1U << register_lanes) - 1));
}

/// For each pattern of 8 bits, where its set bits are.
inline constexpr auto places_of_bits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned bits = 0; bits < 256; ++bits) {
        std::size_t count = 0;
        for (std::uint8_t i = 0; i < 8; ++i) {
            if ((bits >> i & 1) != 0) table[bits][count++] = i;
        }
    }
    return table;
}();

/// Moves the lanes whose bits are set to the front. Highway's Compress is slower on every set. With AVX-512
/// it zeroes the other lanes, a form that on Zen 4 waits for the register's previous value. Elsewhere,
/// version 1.0 copies its table to the stack at every call under GCC.
template <class T>
TESSERA_INLINE Register<T> compress(Register<T> values, std::uint32_t bits) {
#if HWY_TARGET <= HWY_AVX3
    const __m512i words = hn::BitCast(Tag<std::int32_t>(), values).raw;
    return hn::BitCast(Tag<T>(),
                       Register<std::int32_t>{_mm512_mask_compress_epi32(words, __mmask16(bits), words)});
#else
    const std::uint8_t* places = places_of_bits[bits & ((1U << register_lanes) - 1)].data();
    return permute<T>(
        values, hn::PromoteTo(Tag<std::int32_t>(), hn::LoadU(hn::Rebind<std::uint8_t, Tag<T>>(), places)));
#endif
}

/// Writes the lanes whose bits are set side by side. It may write junk up to a whole packet from `to`.
template <class T, int... P>
TESSERA_INLINE void compress_store(PacketOf<T, P...> values, std::uint32_t bits, T* to) {
    ((hn::StoreU(compress<T>(values.part[P], bits >> (P * register_lanes)), Tag<T>(), to),
      to += count_in_part(bits, P)),
     ...);
}

/// For each pattern of 8 bits, byte i counts the bits set below bit i.
inline constexpr std::array<std::uint64_t, 256> bits_below = [] {
    std::array<std::uint64_t, 256> table{};
    for (unsigned bits = 0; bits < 256; ++bits) {
        for (int i = 0; i < 8; ++i)
            table[bits] |= std::uint64_t(std::popcount(bits & ((1U << i) - 1))) << (8 * i);
    }
    return table;
}();

/// The inverse of compress_store: spreads consecutive values over the lanes whose bits are set.
template <class Parts>
class Expander;

template <int... P>
class Expander<std::integer_sequence<int, P...>> {
public:
    TESSERA_INLINE explicit Expander(std::uint32_t bits)
        : first_{std::popcount(bits & ((1U << (P * register_lanes)) - 1))...},
          rank_{ranks(bits >> (P * register_lanes))...} {}

    /// The other lanes get junk. May read a whole packet from `from`.
    TESSERA_INLINE PacketOf<float, P...> operator()(const float* from) const {
        return {FromParts(), permute<float>(hn::LoadU(Tag<float>(), from + first_[P]), rank_[P])...};
    }

private:
    TESSERA_INLINE static Register<std::int32_t> ranks(std::uint32_t bits) {
        const hn::Full128<std::uint64_t> pair;
        const std::uint64_t in_each_byte = 0x0101010101010101;
        const auto bytes =
            hn::InterleaveLower(pair, hn::Set(pair, bits_below[bits & 255]),
                                hn::Set(pair, bits_below[bits >> 8 & 255] +
                                                  std::uint64_t(std::popcount(bits & 255)) * in_each_byte));
        using Bytes = hn::Vec<hn::Rebind<std::uint8_t, Tag<std::int32_t>>>;
        return hn::PromoteTo(Tag<std::int32_t>(),
                             first_bytes<Bytes>(hn::BitCast(hn::Full128<std::uint8_t>(), bytes)));
    }

    template <class Bytes, class Wider>
    TESSERA_INLINE static Bytes first_bytes(Wider bytes) {
        if constexpr (std::is_same_v<Bytes, Wider>) {
            return bytes;
        } else {
            return first_bytes<Bytes>(hn::LowerHalf(hn::Half<hn::DFromV<Wider>>(), bytes));
        }
    }

    std::ptrdiff_t first_[sizeof...(P)];
    Register<std::int32_t> rank_[sizeof...(P)];
};

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
