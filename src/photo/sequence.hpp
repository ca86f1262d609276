// The random numbers of a path: Sobol's first two dimensions, shuffled and scrambled anew for each use
// (Burley, "Practical Hash-based Owen Scrambling", 2020). Pixels take consecutive runs of the sequence along
// a Z curve, so neighbours err in opposite ways (Ahmed and Wonka, 2020), which is the noise that filters
// best.
#pragma once

#include <cstdint>

#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// What a pair of numbers is for. Each use gets a pair of its own.
enum class Use : std::uint8_t { event, bounce, facet, sky, emitter, lamp, ground, roulette };

TESSERA_INLINE Int hashed(Int x) {
    x = (x ^ (x >> 16 & 0xffff)) * 0x21f0aaad;
    x = (x ^ (x >> 15 & 0x1ffff)) * 0x735a2d97;
    return x ^ (x >> 15 & 0x1ffff);
}

/// The low 8 bits, with a zero above each.
TESSERA_INLINE Int spread_byte(Int x) {
    x = (x & 0x0f) | (x & 0xf0) << 4;
    x = (x | x << 2) & 0x3333;
    return (x | x << 1) & 0x5555;
}

/// Its inverse, which ignores the odd bits.
TESSERA_INLINE Int even_bits(Int x) {
    x = x & 0x5555;
    x = (x | x >> 1) & 0x3333;
    x = (x | x >> 2) & 0x0f0f;
    return (x | x >> 4) & 0xff;
}

struct SamplePoint {
    /// The place in the sequence, with its bits reversed.
    Int reversed_index;
    /// It stands for the way that the path has come.
    Int seed;

    /// One of the 2^count_bits samples that each pixel gets in a round.
    TESSERA_INLINE static SamplePoint of_pixel(Int x, Int y, int round, Int sample, int count_bits) {
        const Int along_curve = spread_byte(x) | spread_byte(y) << 1;
        return {bitfield_reverse(along_curve << count_bits | sample),
                hashed((x >> 8) | (y >> 8) << 8 | Int(round << 16))};
    }

    /// For what follows one of several ways on.
    [[nodiscard]] TESSERA_INLINE SamplePoint after(int way) const {
        return {reversed_index, hashed(seed + 0x632be5ab) + way * 0x1234567};
    }
    /// One of four points that take the place of this one.
    [[nodiscard]] TESSERA_INLINE SamplePoint quarter(int index) const {
        return {(reversed_index >> 2 & 0x3fffffff) | Int(index) << 30, seed};
    }

    /// Each is from 0 up to 1.
    [[gnu::noinline]] [[nodiscard]] Vec2 pair(Use use) const {
        const Int own_seed = hashed(seed + int(use) * 0x9e3779);
        const Int index = bitfield_reverse(permuted(reversed_index, own_seed));
        // The second dimension's matrix is Pascal's triangle modulo 2.
        Int second = index;
        second ^= second >> 1 & 0x55555555;
        second ^= second >> 2 & 0x33333333;
        second ^= second >> 4 & 0x0f0f0f0f;
        second ^= second >> 8 & 0x00ff00ff;
        second ^= second >> 16 & 0x0000ffff;
        return {fraction(permuted(index, own_seed * 0x2c1b3c6d + 1)),
                fraction(permuted(second, own_seed * 0x297a2d39 + 2))};
    }

private:
    /// A hash in which each bit depends only on those below it (Laine and Karras, with Vegdahl's constants).
    TESSERA_INLINE static Int permuted(Int x, Int key) {
        x ^= x * 0x3d20adea;
        x = (x + key) * (key >> 16 | 1);
        x ^= x * 0x05526c56;
        return x ^ x * 0x53a22864;
    }
    TESSERA_INLINE static Float fraction(Int reversed) {
        return to_float(bitfield_reverse(reversed) >> 8 & 0xffffff) * 0x1p-24f;
    }
};

/// A number that fell between `start` and `start + share`, stretched so that it can be used again.
TESSERA_INLINE Float reused(Float number, Float start, Float share) {
    return clamp((number - start) / share, 0, 1 - 0x1p-24f);
}

}  // namespace tessera::detail::inline TESSERA_ISA
