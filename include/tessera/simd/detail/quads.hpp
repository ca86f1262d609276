// Gathers built from one 16-byte load a lane and a transpose. They fetch four words for about the cost of one
// hardware gather. They work a register at a time,
// since a whole packet's results would not fit the registers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <tessera/simd/packet.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// A packet spans several vector registers, and each is one *part* of it.
using PartInt = IntN<register_lanes>;
using PartFloat = FloatN<register_lanes>;
inline constexpr int part_count = lane_count / register_lanes;

template <class T, int... P>
TESSERA_INLINE PacketOf<T, 0> part_of(const PacketOf<T, P...>& packet, int part) {
    return {FromParts(), packet.part[part]};
}
template <class T, int... P>
TESSERA_INLINE void set_part(PacketOf<T, P...>& packet, int part, PacketOf<T, 0> value) {
    packet.part[part] = value.part[0];
}

/// A packet of indices, in memory: reading lanes back from there is quicker than extracting them.
template <int Lanes>
struct alignas(64) Indices : std::array<std::uint32_t, Lanes> {
    Indices() = default;
    TESSERA_INLINE Indices(IntN<Lanes> indices) { set(indices); }

    TESSERA_INLINE void set(IntN<Lanes> indices) {
        indices.store(reinterpret_cast<std::int32_t*>(this->data()));
        asm("" : "+m"(*this));
    }
    [[nodiscard]] TESSERA_INLINE const std::uint32_t* part(int index) const {
        return this->data() + index * register_lanes;
    }
};

/// Fills each quad of lanes with the four words at one element: quad q has those at indices[4 q].
template <class Element, class D = Tag<std::int32_t>>
TESSERA_INLINE hn::Vec<D> load_quads(const Element* array, const std::uint32_t* indices, D tag = {}) {
    constexpr int lanes = sizeof(hn::Vec<D>) / 4;
    if constexpr (lanes == 4) {
        return hn::LoadU(tag, reinterpret_cast<const std::int32_t*>(array + indices[0]));
    } else {
        const auto low = load_quads(array, indices, hn::Half<D>());
        return hn::Combine(tag, load_quads(array, indices + lanes / 2, hn::Half<D>()), low);
    }
}

/// Lane K of each quad, in all four of its lanes.
template <int K>
TESSERA_INLINE PartFloat spread_in_quads(PartFloat values) {
    return {FromParts(), hn::Broadcast<K>(values.part[0])};
}

/// Within each quad, lane i of result k is lane k of argument i.
TESSERA_INLINE std::array<PartInt, 4> transpose_quads(PartInt a, PartInt b, PartInt c, PartInt d) {
    const Tag<std::int32_t> words;
    const Tag<std::int64_t> pairs;
    const auto low_ab = hn::BitCast(pairs, hn::InterleaveLower(words, a.part[0], b.part[0]));
    const auto low_cd = hn::BitCast(pairs, hn::InterleaveLower(words, c.part[0], d.part[0]));
    const auto high_ab = hn::BitCast(pairs, hn::InterleaveUpper(words, a.part[0], b.part[0]));
    const auto high_cd = hn::BitCast(pairs, hn::InterleaveUpper(words, c.part[0], d.part[0]));
    return {PartInt(FromParts(), hn::InterleaveLower(pairs, low_ab, low_cd)),
            PartInt(FromParts(), hn::InterleaveUpper(pairs, low_ab, low_cd)),
            PartInt(FromParts(), hn::InterleaveLower(pairs, high_ab, high_cd)),
            PartInt(FromParts(), hn::InterleaveUpper(pairs, high_ab, high_cd))};
}

/// Reads quads from rows that are `pitch` elements apart. Most of a gather's cost is in reading its indices,
/// so further rows come cheaply.
template <class Element, int Rows>
class QuadReader {
public:
    TESSERA_INLINE explicit QuadReader(const void* first_row, std::ptrdiff_t pitch = 0) {
#pragma GCC unroll 4
        for (int row = 0; row < Rows; ++row) {
            rows_[row] = static_cast<const Element*>(first_row) + row * pitch;
            asm("" : "+r"(rows_[row]));  // Keeps each row's base in a register of its own.
        }
    }

    /// Quad q of each row's register holds the four words at indices[4 q].
    [[nodiscard]] TESSERA_INLINE std::array<PartInt, Rows> load(const std::uint32_t* indices) const {
        // The empty asm stops the compiler from keeping the indices in registers for another reader, which is
        // slower than loading them again.
        if constexpr (Rows > 1) asm volatile("" : "+r"(indices));
        return for_each_row([&](int row) __attribute__((always_inline)) {
            return PartInt(FromParts(), load_quads(rows_[row], indices));
        });
    }

    /// Element [r][k] holds, in lane i, word k from indices[i] on in row r.
    [[nodiscard]] TESSERA_INLINE std::array<std::array<PartInt, 4>, Rows> gather(
        const std::uint32_t* indices) const {
        const std::array quads = {load(indices), load(indices + 1), load(indices + 2), load(indices + 3)};
        return for_each_row([&](int row) __attribute__((always_inline)) {
            return transpose_quads(quads[0][row], quads[1][row], quads[2][row], quads[3][row]);
        });
    }

private:
    template <class Read>
    TESSERA_INLINE static auto for_each_row(Read read) {
        return [&]<int... Row>(std::integer_sequence<int, Row...>) __attribute__((always_inline)) {
            return std::array<decltype(read(0)), Rows>{read(Row)...};
        }
        (std::make_integer_sequence<int, Rows>());
    }

    std::array<const Element*, Rows> rows_;
};

/// Element [r][k] of the result holds, in lane i, word k from array[indices[i] + r * pitch] on.
template <int Rows, class Element>
TESSERA_INLINE auto gather_rows(const Element* array, std::ptrdiff_t pitch,
                                const Indices<lane_count>& indices) {
    const QuadReader<Element, Rows> reader(array, pitch);
    std::array<std::array<Int, 4>, Rows> words;
#pragma GCC unroll 4
    for (int part = 0; part < part_count; ++part) {
        const auto gathered = reader.gather(indices.part(part));
#pragma GCC unroll 8
        for (int i = 0; i < 4 * Rows; ++i) set_part(words[i / 4][i % 4], part, gathered[i / 4][i % 4]);
    }
    return words;
}

/// Element k of the result holds, in lane i, the 32-bit word at indices[i] + k.
TESSERA_INLINE std::array<Int, 4> gather4(const void* memory, const Indices<lane_count>& indices) {
    return gather_rows<1>(static_cast<const std::int32_t*>(memory), 0, indices)[0];
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
