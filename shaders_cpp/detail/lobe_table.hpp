// Two integrals of a lobe, tabulated by viewing angle and roughness: the DFG table of the split-sum
// approximation. Both are 15-bit fractions in the halves of one word, so that they are interpolated together.
#pragma once

#include <array>
#include <cstdint>

#include <tessera/simd/detail/halves.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Columns go by the root of N.V, since most happens near grazing, and rows by roughness.
class LobeTable {
public:
    /// `Vec2 integrate(Float n_dot_v, float roughness)` gives values from 0 to 1.
    template <class Integrate>
    [[gnu::noinline]] explicit LobeTable(Integrate integrate) {
        for (int row = 0; row < size; ++row) {
            for (int first = 0; first < size; first += lane_count) {
                const Float n_dot_v = clamp(square((Float::iota() + first) / last), 1e-4f, 1);
                const Vec2 values = saturate(integrate(n_dot_v, float(row) / last)) * unit;
                const Int both = to_int(values.x) | to_int(values.y) << 16;
                for (int lane = 0; lane < lane_count; ++lane) enter(first + lane, row, both[lane]);
            }
        }
    }

    [[nodiscard]] TESSERA_INLINE Vec2 at(Float n_dot_v, Float roughness) const {
        const Vec2 position = saturate(Vec2(sqrt(n_dot_v), roughness)) * last;
        const Vec2 cell = min(floor(position), last - 1);
        const std::array<Int, 4> corners = corners_of(round_to_int(fma(cell.y, size, cell.x)));
        const auto weight = [](Float share) { return simd::in_both_halves(round_to_int(share * unit)); };
        const Int across = weight(position.x - cell.x);
        const Int both =
            simd::mix_halves(simd::mix_halves(corners[0], corners[1], across),
                             simd::mix_halves(corners[2], corners[3], across), weight(position.y - cell.y));
        return {to_float(both & 0xffff) * (1 / unit), to_float(both >> 16) * (1 / unit)};
    }

private:
    static constexpr int size = 32;
    static constexpr float last = size - 1;
    static constexpr float unit = 32767;

    [[nodiscard]] TESSERA_INLINE std::array<Int, 4> corners_of(Int cell) const {
        // Unless a map varies the surface, all lanes usually lie in one cell.
        if (any(cell != cell[0])) return simd::gather4(cells_.data(), cell << 2);
        const auto& corners = cells_[cell[0]];
        return {corners[0], corners[1], corners[2], corners[3]};
    }

    void enter(int column, int row, std::int32_t value) {
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 cell(column - corner % 2, row - corner / 2);
            if (cell.x >= 0 && cell.y >= 0) cells_[cell.y * size + cell.x][corner] = value;
        }
    }

    /// Each cell holds all four of its corners, so that a lookup is one load.
    std::array<std::array<std::int32_t, 4>, std::size_t{size} * size> cells_{};
};

}  // namespace tessera::detail::inline TESSERA_ISA
