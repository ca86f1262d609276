// The "Charlie" lobe of Conty and Kulla, "Production Friendly Microfacet Sheen BRDF" (2017).
#include <tessera/shaders/detail/lobe_table.hpp>
#include <tessera/shaders/detail/pbr/sheen.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Like the lobes of microfacets.hpp, it is multiplied by pi.
class SheenLobe {
public:
    /// Smoother fibres would shine in a line too thin for a pixel.
    static constexpr float least_roughness = 0.07f;

    TESSERA_INLINE SheenLobe(Float n_dot_v, Float roughness) {
        const Float alpha = square(clamp(roughness, least_roughness, 1));
        half_exponent_ = 0.5f / alpha;
        // The paper fits five coefficients at each end of the range of roughness.
        const Float smoothness = square(1 - alpha);
        fit_ = {mix(Float(21.5473f), 25.3245f, smoothness), mix(Float(3.82987f), 3.32435f, smoothness),
                mix(Float(0.19823f), 0.16801f, smoothness), mix(Float(-1.97760f), -1.27393f, smoothness),
                mix(Float(-4.32054f), -4.85967f, smoothness)};
        twice_middle_ = 2 * fitted(0.5f);
        view_masking_ = 1 + smith_lambda(n_dot_v);
        scale_ = (1 + half_exponent_) / (4 * n_dot_v);
    }

    /// The lobe times N.L. `sine_squared` is that of the angle between the normal and the halfway vector.
    [[nodiscard]] TESSERA_INLINE Float operator()(Float n_dot_l, Float sine_squared) const {
        return scale_ * pow(sine_squared, half_exponent_) / (view_masking_ + smith_lambda(n_dot_l));
    }

private:
    [[nodiscard]] TESSERA_INLINE Float fitted(Float cosine) const {
        return fit_[0] / fma(fit_[1], pow(cosine, fit_[2]), 1) + fma(fit_[3], cosine, fit_[4]);
    }
    /// The fit covers cosines up to a half, and is mirrored for the rest.
    [[nodiscard]] TESSERA_INLINE Float smith_lambda(Float cosine) const {
        const Float value = fitted(max(min(cosine, 1 - cosine), 0));
        return exp(select(cosine < 0.5f, value, twice_middle_ - value));
    }

    std::array<Float, 5> fit_;
    Float half_exponent_, twice_middle_, view_masking_, scale_;
};

/// The fit lets smooth fibres reflect more light than arrives, though never this many times as much.
constexpr float sheen_albedo_range = 4;

/// Gives the share of light from all around that the lobe reflects, over sheen_albedo_range; and the sine of
/// the angle by which the mean direction of that light leans from the normal (+Z) towards the eye.
Vec2 integrate_sheen(Float n_dot_v, float roughness) {
    constexpr int rings = 24;
    constexpr int spokes = 16;
    const SheenLobe lobe(n_dot_v, roughness);
    const Vec3 to_eye(sqrt(1 - square(n_dot_v)), 0, n_dot_v);
    Float albedo = 0;
    Vec2 mean(0, 1e-12f);
    for (int ring = 0; ring < rings; ++ring) {
        // Rings are closest at the horizon, where the lobe is. It is symmetric, so half of each will do.
        const float root = (float(ring) + 0.5f) / rings;
        const Float n_dot_l = root * root;
        const Float radius = sqrt(1 - square(n_dot_l));
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const Float turns = (float(spoke) + 0.5f) / (2 * spokes);
            const Vec3 to_light(radius * cos_turns(turns), radius * sin_turns(turns), n_dot_l);
            const Vec3 halfway = to_light + to_eye;
            const Float share =
                lobe(n_dot_l, 1 - square(halfway.z) / dot(halfway, halfway)) * (4 * root / (rings * spokes));
            albedo += share;
            mean = fma(Vec2(to_light.x, n_dot_l), share, mean);
        }
    }
    return {albedo / sheen_albedo_range, mean.x / length(mean)};
}

}  // namespace

[[gnu::noinline, gnu::flatten]] Vec3 under_sheen(const PbrPoint& point, const Pbr& layers, const Vec3& base) {
    const Surface& surface = point.surface;
    const Vec3 color = saturate(surface.read(layers.sheen_color_map, layers.sheen_color));
    const Float roughness = saturate(surface.read(layers.sheen_roughness_map).w * layers.sheen_roughness);
    static const LobeTable table(integrate_sheen);
    const Vec2 integral = table.at(point.n_dot_v, roughness);
    const Float excess = max(integral.x * sheen_albedo_range, 1);
    const Float albedo = min(integral.x * sheen_albedo_range, 1);

    Vec3 direct(0);
    if (!point.lighting.lights.empty()) {
        const SheenLobe lobe(point.n_dot_v, roughness);
        direct = sum_over_lights(surface, point.lighting, [&](const LightSample& light) {
            const Vec3 halfway = light.direction + point.to_eye;
            const Vec3 tilt = cross(surface.normal, halfway);
            const Vec3 highlight(
                lobe(light.n_dot_l, saturate(dot(tilt, tilt) / max(dot(halfway, halfway), 1e-12f))));
            return Reflection{highlight, highlight};
        });
    }

    // The lobe is about as wide as a matte surface's, but leans towards the eye.
    const Vec3 along = fma(surface.normal, -dot(surface.normal, point.to_eye), point.to_eye);
    const Vec3 leaning =
        fma(along, integral.y / max(length(along), 1e-3f), surface.normal * sqrt(1 - square(integral.y)));
    const Vec3 sheen = fma(indirect_diffuse(point, leaning), albedo, direct / excess);
    const Float passes = 1 - max_component(color) * albedo;
    dim_lower_layers(point, passes);
    if (Scattering* scattering = point.lighting.scattering) [[unlikely]]
        scattering->matte += 1 - passes;
    return fma(sheen, color, base * passes);
}

}  // namespace tessera::detail::inline TESSERA_ISA
