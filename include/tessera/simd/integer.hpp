// The rest of Int's operators, and GLSL's functions on bits. Each is defined for every value, since lanes
// whose result is dropped hold anything.
#pragma once

#include <tessera/simd/componentwise.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// Towards zero. x / 0 is 0, and the least Int over -1 wraps around to itself.
TESSERA_INLINE Int operator/(Int a, Int b) {
    // No processor divides integers in lanes. Doubles hold every Int, and their quotient truncates rightly.
    using Ints = std::int32_t __attribute__((vector_size(sizeof(Register<std::int32_t>))));
    using Doubles = double __attribute__((vector_size(2 * sizeof(Ints))));
    const Mask special = (b == 0) | (b == -1);
    const Int divisor = select(special, 1, b);
    Int quotient;
    for (int i = 0; i < lane_count / register_lanes; ++i) {
        const Doubles exact = __builtin_convertvector(Ints(a.part[i].raw), Doubles) /
                              __builtin_convertvector(Ints(divisor.part[i].raw), Doubles);
        quotient.part[i].raw = decltype(quotient.part[i].raw)(__builtin_convertvector(exact, Ints));
    }
    return select(special, a * b, quotient);
}
/// With the sign of `a`, as in C++. x % 0 is x.
TESSERA_INLINE Int operator%(Int a, Int b) { return a - a / b * b; }

template <class A, class B>
requires Operands<A, B> &&(!is_integer<A> || !is_integer<B>)auto operator%(const A& a, const B& b) {
    static_assert(refused<A>, "% takes Ints. For Floats and vectors, use mod(x, y).");
    return mod(a, b);
}

template <class T>
concept IsInt = std::same_as<T, Int>;

TESSERA_INLINE Int operator~(IsInt auto a) { return a ^ -1; }
/// By the low five bits of each lane's count.
TESSERA_INLINE Int operator<<(Int a, IsInt auto bits) {
    const Int count = bits & 31;
    for (int i = 0; i < lane_count / register_lanes; ++i) a.part[i] = hn::Shl(a.part[i], count.part[i]);
    return a;
}

TESSERA_INLINE Int& operator%=(Int& a, const auto& b) { return a = a % b; }
TESSERA_INLINE Int& operator&=(Int& a, const auto& b) { return a = a & b; }
TESSERA_INLINE Int& operator|=(Int& a, const auto& b) { return a = a | b; }
TESSERA_INLINE Int& operator^=(Int& a, const auto& b) { return a = a ^ b; }
TESSERA_INLINE Int& operator<<=(Int& a, const auto& b) { return a = a << b; }
TESSERA_INLINE Int& operator>>=(Int& a, const auto& b) { return a = a >> b; }

template <class T, class Parts>
TESSERA_INLINE Packet<T, Parts>& operator++(Packet<T, Parts>& a) {
    return a += 1;
}
template <class T, class Parts>
TESSERA_INLINE Packet<T, Parts>& operator--(Packet<T, Parts>& a) {
    return a -= 1;
}
template <class T, class Parts>
TESSERA_INLINE Packet<T, Parts> operator++(Packet<T, Parts>& a, int) {
    return std::exchange(a, a + 1);
}
template <class T, class Parts>
TESSERA_INLINE Packet<T, Parts> operator--(Packet<T, Parts>& a, int) {
    return std::exchange(a, a - 1);
}

TESSERA_INLINE Int sign(Int a) { return clamp(a, -1, 1); }

/// The lowest `count` bits set, for a count from 0 to 32.
TESSERA_INLINE Int low_bits(IsInt auto count) { return select(count > 31, -1, (Int(1) << count) - 1); }

/// `>>` on GLSL's uint: zeros come in from the left. Hashes need this one.
TESSERA_INLINE Int shift_right_unsigned(IsInt auto a, Int bits) {
    return (a >> (bits & 31)) & low_bits(32 - (bits & 31));
}

/// `count` bits from bit `offset` up. The highest of them is the result's sign.
TESSERA_INLINE Int bitfield_extract(IsInt auto a, Int offset, Int count) {
    return select(count == 0, 0, (a << (32 - offset - count)) >> ((32 - count) & 31));
}
TESSERA_INLINE Int bitfield_insert(IsInt auto base, Int insert, Int offset, Int count) {
    const Int field = low_bits(count) << offset;
    return (base & ~field) | ((insert << offset) & field);
}
TESSERA_INLINE Int bitfield_reverse(IsInt auto a) {
    // Neighbouring bits change places, then neighbouring pairs, and so on up to the two halves.
    constexpr std::array lower = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
    for (int i = 0; i < 5; ++i) a = ((a >> (1 << i)) & lower[i]) | ((a & lower[i]) << (1 << i));
    return a;
}

TESSERA_INLINE Int bit_count(IsInt auto a) {
    for (auto& part : a.part) {
        part = hn::BitCast(Tag<std::int32_t>(), hn::PopulationCount(hn::BitCast(Tag<std::uint32_t>(), part)));
    }
    return a;
}
/// The place of the lowest 1, or -1 if there is none.
TESSERA_INLINE Int find_lsb(IsInt auto a) { return select(a == 0, -1, bit_count(~a & (a - 1))); }
/// The place of the highest bit that differs from the sign, or -1 if there is none.
TESSERA_INLINE Int find_msb(IsInt auto a) {
    Int filled = a ^ (a >> 31);
    for (int bits = 1; bits < 32; bits *= 2) filled |= filled >> bits;
    return bit_count(filled) - 1;
}

/// A Vec4 as four bytes, or a Vec2 as two halves, with x lowest. Components are clamped to [0, 1].
template <int N>
requires(32 % N == 0) TESSERA_INLINE Int pack_unorm(const Vec<N>& v) {
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        constexpr int bits = 32 / N;
        return ((round_to_int(saturate(swizzle<I>(v)) * ((1 << bits) - 1)) << (I * bits)) | ...);
    }
    (std::make_integer_sequence<int, N>());
}
template <int N>
requires(32 % N == 0) TESSERA_INLINE Vec<N> unpack_unorm(Int packed) {
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        constexpr int bits = 32 / N;
        constexpr int most = (1 << bits) - 1;
        return Vec<N>(to_float((packed >> (I * bits)) & most)...) / most;
    }
    (std::make_integer_sequence<int, N>());
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
