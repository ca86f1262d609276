#include <algorithm>
#include <numbers>

#include <tessera/shaders/microfacets.hpp>
#include <tessera/shaders/transmission.hpp>

namespace tessera::inline TESSERA_ISA {

Vec3 Transmission::transmittance(const Float& distance) const {
    if (attenuation_color == glm::vec3(1) || attenuation_distance == std::numeric_limits<float>::infinity())
        return Vec3(1);
    const Float steps = distance / std::max(attenuation_distance, 1e-30f);
    const auto left_of = [&](Float color) { return select(steps > 0, pow(color, steps), 1); };
    return per_component(left_of, Vec3(attenuation_color));
}

glm::vec3 Transmission::iors() const {
    // The Abbe number is (ior - 1) over the difference between blue's index and red's.
    const float spread = (ior - 1) * dispersion / 20;
    return glm::max(glm::vec3(ior - spread / 2, ior, ior + spread / 2), 1.0f);
}

// A microfacet that tilts by some angle turns a reflected ray by twice that, and a transmitted one by
// (ior - 1) times that. The microfacets of the two sides are unrelated, so their variances add.
Float Transmission::blur_roughness() const {
    const float width_ratio = std::max(ior - 1, 0.0f) * std::numbers::sqrt2_v<float> / 2;
    return saturate(roughness * sqrt(Float(width_ratio)));
}

Float reflectance_from_inside(const Float& cosine, float ior) {
    if (ior <= 1) return 0;
    const Float cosine_outside = sqrt(max(fma(square(cosine) - 1, ior * ior, 1), 0));
    return mix(square((ior - 1) / (ior + 1)), 1, schlick_weight(cosine_outside));
}

}  // namespace tessera::inline TESSERA_ISA
