// The second half of Karis's split sum ("Real Shading in Unreal Engine 4", 2013): the integral of the lobe,
// tabulated by viewing angle and roughness.
#include <vector>

#include <tessera/shaders/microfacets.hpp>
#include <tessera/simd/detail/halves.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Averages over the mirrors that the eye can see, which are drawn as in Dupuy and Benyoub,
/// "Sampling Visible GGX Normals with Spherical Caps" (2023). The normal is +Z.
LobeAlbedo integrate_lobe(Float n_dot_v, float roughness, const std::vector<glm::vec2>& turns) {
    const Float alpha = ggx_alpha(roughness);
    const auto smith_root = [&](Float cosine) { return sqrt(mix(square(cosine), 1, square(alpha))); };
    const Vec3 to_eye(sqrt(1 - square(n_dot_v)), 0, n_dot_v);
    const Vec3 stretched = normalize(Vec3(to_eye.x * alpha, 0, to_eye.z));
    const Float view_root = smith_root(n_dot_v);
    const float share = 1 / float(turns.size());
    LobeAlbedo sum{0, 0};
    for (std::size_t i = 0; i < turns.size(); ++i) {
        const Float height = mix(-stretched.z, 1, (float(i) + 0.5f) * share);
        const Vec3 on_cap = stretched + Vec3(turns[i] * sqrt(1 - square(height)), height);
        const Vec3 mirror = normalize(Vec3(on_cap.xy() * alpha, on_cap.z));
        const Float n_dot_l = max(reflect(-to_eye, mirror).z, 0);
        // The chance that light reaches a mirror, given that the eye does.
        const Float lit =
            n_dot_l * (n_dot_v + view_root) / fma(n_dot_l, view_root, n_dot_v * smith_root(n_dot_l));
        const Float grazing = schlick_weight(dot(to_eye, mirror));
        sum = {fma(lit, 1 - grazing, sum.scale), fma(lit, grazing, sum.bias)};
    }
    return {sum.scale * share, sum.bias * share};
}

/// Columns go by the root of N.V, since most happens near grazing, and rows by roughness.
class LobeTable {
public:
    [[gnu::noinline]] LobeTable() {
        std::vector<glm::vec2> turns(256);
        for (std::size_t i = 0; i < turns.size(); ++i) {
            // The lobe is symmetric, so half a circle will do.
            const Float angle = fract(float(i) * portable::golden_turn) * 0.5f;
            turns[i] = {cos_turns(angle)[0], sin_turns(angle)[0]};
        }
        for (int row = 0; row < size; ++row) {
            for (int first = 0; first < size; first += lane_count) {
                const Float n_dot_v = clamp(square((Float::iota() + first) / last), 1e-4f, 1);
                const LobeAlbedo albedo = integrate_lobe(n_dot_v, float(row) / last, turns);
                const Int both = to_int(albedo.scale * unit) | to_int(albedo.bias * unit) << 16;
                for (int lane = 0; lane < lane_count; ++lane) enter(first + lane, row, both[lane]);
            }
        }
    }

    [[nodiscard]] TESSERA_INLINE LobeAlbedo at(Float n_dot_v, Float roughness) const {
        const Vec2 position = saturate(Vec2(sqrt(n_dot_v), roughness)) * last;
        const Vec2 cell = min(floor(position), last - 1);
        const auto corners = simd::gather4(cells_.data(), round_to_int(fma(cell.y, size, cell.x)) << 2);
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

    void enter(int column, int row, std::int32_t value) {
        for (int corner = 0; corner < 4; ++corner) {
            const glm::ivec2 cell(column - corner % 2, row - corner / 2);
            if (cell.x >= 0 && cell.y >= 0) cells_[cell.y * size + cell.x][corner] = value;
        }
    }

    /// Each cell holds all four of its corners, so that a lookup is one load.
    std::array<std::array<std::int32_t, 4>, std::size_t{size} * size> cells_{};
};

}  // namespace

LobeAlbedo lobe_albedo(const Float& n_dot_v, const Float& roughness) {
    static const LobeTable table;  // A constant, too slow for a compiler to work out.
    return table.at(n_dot_v, roughness);
}

}  // namespace tessera::inline TESSERA_ISA
