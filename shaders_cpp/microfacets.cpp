// The second half of Karis's split sum ("Real Shading in Unreal Engine 4", 2013): the integral of the lobe,
// tabulated by viewing angle and roughness.
#include <vector>

#include <tessera/shaders/detail/lobe_table.hpp>
#include <tessera/shaders/microfacets.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Averages over the microfacets that the eye can see, which are drawn as in Dupuy and Benyoub, "Sampling
/// Visible GGX Normals with Spherical Caps" (2023). The normal is +Z.
Vec2 integrate_lobe(Float n_dot_v, float roughness, const std::vector<glm::vec2>& turns) {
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

[[gnu::noinline]] detail::LobeTable tabulate_lobe() {
    std::vector<glm::vec2> turns(256);
    for (std::size_t i = 0; i < turns.size(); ++i) {
        // The lobe is symmetric, so half a circle will do.
        const Float angle = fract(float(i) * portable::golden_turn) * 0.5f;
        turns[i] = {cos_turns(angle)[0], sin_turns(angle)[0]};
    }
    return detail::LobeTable(
        [&](Float n_dot_v, float roughness) { return integrate_lobe(n_dot_v, roughness, turns); });
}

}  // namespace

LobeAlbedo lobe_albedo(const Float& n_dot_v, const Float& roughness) {
    static const detail::LobeTable table =
        tabulate_lobe();  // A constant, too slow for a compiler to work out.
    const Vec2 albedo = table.at(n_dot_v, roughness);
    return {albedo.x, albedo.y};
}

}  // namespace tessera::inline TESSERA_ISA
