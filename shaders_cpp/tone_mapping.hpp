// Curves from scene light to the range of a display, in linear RGB.
#pragma once

#include <tessera/simd/lanes.hpp>

namespace tessera {

/// Khronos PBR Neutral: leaves the colours of matte surfaces as they are, and rolls highlights off to white.
TESSERA_INLINE Vec3 tone_map_neutral(const Vec3& light) {
    constexpr float reflected_head_on = 0.04f;
    constexpr float knee = 0.8f - reflected_head_on;
    constexpr float desaturation = 0.15f;

    const Float least = min(min(light.x, light.y), light.z);
    const Float toe = fma(square(least), -1 / (4 * reflected_head_on), least);
    const Vec3 color = light - select(least < 2 * reflected_head_on, toe, reflected_head_on);
    const Float peak = max(max(color.x, color.y), color.z);
    const Mask compressed = peak > knee;
    if (none(compressed)) return color;

    const Float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + (1 - 2 * knee));
    const Float whiteness = 1 - 1 / fma(peak - new_peak, desaturation, 1);
    return select(compressed, mix(color * (new_peak / peak), Vec3(new_peak), whiteness), color);
}

}  // namespace tessera
