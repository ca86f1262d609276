// Curves from scene light to the range of a display, in linear RGB.
#pragma once

#include <tessera/shaders/detail/max_component.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// Khronos PBR Neutral: leaves the colours of matte surfaces as they are, and rolls highlights off to white.
TESSERA_INLINE Vec3 tone_map_neutral(const Vec3& light) {
    constexpr float reflected_head_on = 0.04f;
    constexpr float knee = 0.8f - reflected_head_on;
    constexpr float desaturation = 0.15f;

    const Float least = min(min(light.x, light.y), light.z);
    const Float toe = fma(square(least), -1 / (4 * reflected_head_on), least);
    const Vec3 color = light - select(least < 2 * reflected_head_on, toe, reflected_head_on);
    const Float peak = detail::max_component(color);
    const Mask compressed = peak > knee;
    if (none(compressed)) return color;

    const Float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + (1 - 2 * knee));
    const Float whiteness = 1 - 1 / fma(peak - new_peak, desaturation, 1);
    return select(compressed, mix(color * (new_peak / peak), Vec3(new_peak), whiteness), color);
}

/// The neutral curve, for light that will be multiplied by `gain` afterwards.
Vec3 tone_map_before_exposure(const Vec3& light, float gain);

/// The film-like look of ACES, in Stephen Hill's fit: more contrast, and bright colours that fade to white.
TESSERA_INLINE Vec3 tone_map_aces(const Vec3& light) {
    // Into the wide gamut in which the curve works, and back. Each line is a column.
    // clang-format off
    const glm::mat3 to_wide(0.59719f, 0.07600f, 0.02840f,
                            0.35458f, 0.90834f, 0.13383f,
                            0.04823f, 0.01566f, 0.83777f);
    const glm::mat3 to_display( 1.60475f, -0.10208f, -0.00327f,
                               -0.53108f,  1.10813f, -0.07276f,
                               -0.07367f, -0.00605f,  1.07602f);
    // clang-format on
    // ACES is made for a dark cinema. This keeps mid-grey about as bright as under the other curves.
    constexpr float brightening = 1 / 0.6f;
    const auto curve = [](Float x) {
        return polynomial(x, -0.000090537f, 0.0245786f, 1.0f) /
               polynomial(x, 0.238081f, 0.432951f, 0.983729f);
    };
    return saturate(to_display * per_component(curve, clamp(to_wide * light * brightening, 0, 1e6f)));
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
