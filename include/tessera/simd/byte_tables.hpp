#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <tessera/simd/packet.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

/// Widens RGBA bytes to 15 bits: colour through the table, and alpha in proportion.
TESSERA_INLINE void look_up_colors(const std::array<std::uint16_t, 256>& table, const std::uint8_t* in,
                                   std::uint16_t* out, std::size_t pixel_count) {
    const std::uint8_t* const end = in + 4 * pixel_count;
#if HWY_TARGET <= HWY_AVX3
    // Eight registers hold the table, and one permute reads a quarter of it. No other set has enough of them.
    __m512i parts[8];
    for (std::size_t i = 0; i < 8; ++i) parts[i] = _mm512_loadu_si512(&table[32 * i]);
    for (; end - in >= 32; in += 32, out += 32) {
        const __m512i codes = _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(in)));
        const auto has_bit = [&](short bit) { return _mm512_test_epi16_mask(codes, _mm512_set1_epi16(bit)); };
        const auto quarter = [&](int i) {
            return _mm512_permutex2var_epi16(parts[2 * i], codes, parts[2 * i + 1]);
        };
        const auto half = [&](int i) {
            return _mm512_mask_blend_epi16(has_bit(64), quarter(2 * i), quarter(2 * i + 1));
        };
        const __m512i color = _mm512_mask_blend_epi16(has_bit(128), half(0), half(1));
        constexpr __mmask32 alphas = 0x88888888;
        _mm512_storeu_si512(out, _mm512_mask_add_epi16(color, alphas, _mm512_slli_epi16(codes, 7),
                                                       _mm512_srli_epi16(codes, 1)));
    }
#endif
    for (; in != end; in += 4, out += 4) {
        const std::uint64_t alpha = in[3] << 7 | in[3] >> 1;
        const std::uint64_t texel = table[in[0]] | std::uint64_t{table[in[1]]} << 16 |
                                    std::uint64_t{table[in[2]]} << 32 | alpha << 48;
        __builtin_memcpy(out, &texel, sizeof texel);
    }
}

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
