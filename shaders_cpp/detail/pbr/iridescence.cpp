// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence"
// (2017). The film's reflectance is a Fourier series in the wavenumber, and the eye's response to each term
// is known in closed form, so no spectrum is sampled.
#include <tessera/shaders/detail/pbr/iridescence.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// One of the Gaussians, over the wavenumber, that add up to the CIE's colour matching functions.
struct ResponseBand {
    /// Its integral, in linear RGB.
    glm::vec3 color;
    /// In waves per nanometre.
    float center;
    /// Its Fourier transform falls as exp(-falloff * nanometres^2).
    float falloff;
};

// The RGB of unit X, Y and Z.
constexpr glm::vec3 cie_x(3.2404542f, -0.9692660f, 0.0556434f);
constexpr glm::vec3 cie_y(-1.5371385f, 1.8760108f, -0.2040259f);
constexpr glm::vec3 cie_z(-0.4985314f, 0.0415560f, 1.0572252f);

/// The colour of a spectrum that is cos(2 pi path / wavelength), and of the same for twice the path.
TESSERA_INLINE std::array<Vec3, 2> interference_colors(Float path) {
    const std::array<ResponseBand, 4> bands{{{cie_x * 0.84659f, 1.6810e-3f, 1.70855e-7f},
                                             {cie_x * 0.15387f, 2.2399e-3f, 1.78766e-7f},
                                             {cie_y * 1.00022f, 1.7953e-3f, 3.67331e-7f},
                                             {cie_z * 1.00112f, 2.2084e-3f, 2.61035e-7f}}};
    std::array<Vec3, 2> colors{Vec3(0), Vec3(0)};
    for (const ResponseBand& band : bands) {
        const Float wave = cos_turns(path * band.center);
        // The limit keeps the fourth power from becoming subnormal, which is slow.
        const Float envelope = exp(max(square(path) * -band.falloff, -12));
        colors[0] = fma(Vec3(band.color), wave * envelope, colors[0]);
        colors[1] = fma(Vec3(band.color), fma(wave + wave, wave, -1) * square(square(envelope)), colors[1]);
    }
    return colors;
}

Float film_thickness(const Surface& surface, const Pbr& layers) {
    constexpr float far_too_thick_to_show = 1e5f;
    const Float share = surface.read(layers.iridescence_thickness_map).y;
    return clamp(mix(Float(layers.iridescence_thickness_min), layers.iridescence_thickness_max, share), 0,
                 far_too_thick_to_show);
}

}  // namespace

ThinFilm::Bottom::Bottom(const Reflectance& base, float film_ior, bool used) : bare(base), is_used(used) {
    // glTF gives a metal no extinction: it is a dielectric that reflects as much.
    const auto ior_of = [](Float head_on) {
        const Float amplitude = sqrt(clamp(head_on, 0, 0.9999f));
        return (1 + amplitude) / (1 - amplitude);
    };
    const Vec3 ior = per_component(ior_of, base.r0);
    r0 = per_component([&](Float own) { return reflectance_between(own, Float(film_ior)); }, ior);
    sign = per_component([&](Float own) { return select(own < film_ior, 1.0f, -1.0f); }, ior);
}

ThinFilm::ThinFilm(const PbrPoint& point, const Pbr& layers, const Reflectance& dielectric)
    : ior_(layers.iridescence_ior),
      thickness_(film_thickness(point.surface, layers)),
      amount_(select(thickness_ > 0,
                     saturate(point.surface.read(layers.iridescence_map).x * layers.iridescence), 0)),
      dielectric_(dielectric, ior_, any(point.metallic < 1)),
      metal_({point.surface.albedo, 1}, ior_, any(point.metallic > 0)) {}

[[gnu::noinline, gnu::flatten]] ThinFilm::Change ThinFilm::at(const Float& cosine) const {
    const Float cosine_inside = sqrt(saturate(1 - (1 - square(cosine)) / (ior_ * ior_)));
    const std::array<Vec3, 2> colors =
        interference_colors(thickness_ * cosine_inside * (2 * std::min(ior_, 1e3f)));
    const Float top = mix(Float(reflectance_between(ior_, 1.0f)), 1, schlick_weight(cosine));
    const Float enters = 1 - top;
    const Float grazing_inside = schlick_weight(cosine_inside);

    const auto channel = [&](Float r0, Float sign, Float first_color, Float second_color) {
        const Float bottom = mix(r0, 1, grazing_inside);
        const Float round_trip = min(top * bottom, 0.9999f);
        // What comes back out after any number of bounces, if waves did not interfere.
        const Float returns = square(enters) * bottom / (1 - round_trip);
        const Float fringes = fma(sign * sqrt(round_trip), first_color, round_trip * second_color);
        return saturate(fma(2 * (returns - enters), fringes, top + returns));
    };
    const auto change_over = [&](const Bottom& base) {
        if (!base.is_used) return Vec3(0);
        return (per_component(channel, base.r0, base.sign, colors[0], colors[1]) - base.bare.at(cosine)) *
               amount_;
    };
    return {change_over(dielectric_), change_over(metal_)};
}

ThinFilm::Change ThinFilm::over_lobe(const Float& v_dot_l, const LobeAlbedo& albedo) const {
    // One angle stands for all: that at which Schlick's term has its mean over the lobe. Seen head-on, that
    // mean is too small to tell the angle by, and the middle of the lobe serves.
    const Float mean_weight = albedo.bias / (albedo.scale + albedo.bias);
    const Float at_middle = sqrt(saturate(fma(v_dot_l, 0.5f, 0.5f)));
    return at(mix(at_middle, 1 - pow(mean_weight, 0.2f), saturate(mean_weight * 10)));
}

}  // namespace tessera::detail::inline TESSERA_ISA
