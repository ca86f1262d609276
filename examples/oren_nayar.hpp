// Oren and Nayar's rough matte surface (1994), such as clay, which looks flatter than Lambert's.
#pragma once

#include <tessera/tessera.hpp>

namespace example {
using namespace tessera;

struct OrenNayar {
    static constexpr auto name = "oren-nayar";
    float sigma = 0.5f;  ///< The spread of the surface's slopes, in radians.

    static constexpr auto fields() {
        return std::tuple(field("sigma", &OrenNayar::sigma, rule::zero_to_one));
    }

    Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        const float variance = sigma * sigma;
        const float a = 1 - 0.5f * variance / (variance + 0.33f);
        const float b = 0.45f * variance / (variance + 0.09f);
        const Vec3 to_eye = surface.to_eye();
        const Float n_dot_v = dot(surface.normal, to_eye);
        const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
            const Float alignment = max(dot(light.direction, to_eye) - light.n_dot_l * n_dot_v, 0);
            return light.n_dot_l * (a + b * alignment / max(light.n_dot_l, n_dot_v));
        });
        return direct * surface.albedo + glow_and_ambient(surface, lighting);
    }
};

}  // namespace example
