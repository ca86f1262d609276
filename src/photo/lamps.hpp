// Directional, point and spot lights. In a photo every one of them casts a shadow.
#pragma once

#include <span>
#include <vector>

#include <tessera/shaders/lighting.hpp>

#include "photo/light_samples.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// What one lamp delivers at a point, before shadows.
struct LampLight {
    Vec3 direction;
    Vec3 color, highlight_color;
    Float reach;
    /// The tangent of the angle that its disc spans from the centre to the rim.
    Float softness;
};

/// It points to the lights.
class Lamps {
public:
    Lamps(std::span<const Light> lights, const Bounds& scene);

    /// All the lights, without shadows.
    [[nodiscard]] const Lighting& lighting() const { return lighting_; }
    [[nodiscard]] std::size_t count() const { return softness_.size(); }
    /// Whether a surface that the camera sees can afford a shadow ray to each.
    [[nodiscard]] bool are_few() const { return count() <= 4; }
    [[nodiscard]] bool is_soft(std::size_t index) const { return softness_[index] > 0; }
    /// Whether any has a highlight colour of its own.
    [[nodiscard]] bool tint_highlights() const { return tint_highlights_; }

    [[nodiscard]] LampLight light_of(std::size_t index, const Vec3& position) const;

    /// The luminance of a white matte surface under all of them. Lamps behind it count `behind` times.
    [[nodiscard]] Float total_light(const Vec3& position, const Vec3& normal, const Float& behind) const;
    /// One lamp for each lane, chosen by its share of that total. Its colours are divided by that share.
    [[nodiscard]] LampLight choose(const Vec3& position, const Vec3& normal, const Float& behind,
                                   const Float& total, const Float& number) const;

private:
    Lighting lighting_;
    std::vector<float> softness_;
    bool tint_highlights_ = false;
};

/// Towards a point of the lamp's disc.
Vec3 shadow_direction(const LampLight& lamp, const Vec2& numbers);

}  // namespace tessera::detail::inline TESSERA_ISA
