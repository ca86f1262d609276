// What the three kinds of light in a photo have in common.
#pragma once

#include <tessera/shaders/detail/max_component.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

inline constexpr glm::vec3 luminance_weights(0.2126f, 0.7152f, 0.0722f);

TESSERA_INLINE Float luminance_of(const Vec3& color) { return dot(color, Vec3(luminance_weights)); }

/// A direction that was chosen because light may come from it.
struct SampledLight {
    /// Of unit length.
    Vec3 direction;
    Vec3 radiance;
    /// The chance of that direction, per steradian. It is 0 where none could be chosen.
    Float density;
    /// How far a shadow ray must get.
    Float reach;
};

/// Veach's power heuristic: the weight of a sample that another strategy could also have taken.
TESSERA_INLINE Float mis_weight(Float own_density, Float other_density) {
    return 1 / (1 + square(min(other_density / max(own_density, 1e-20f), 1e10f)));
}

}  // namespace tessera::detail::inline TESSERA_ISA
