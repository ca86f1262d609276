// The distance and cone laws: how much of one light arrives at a point, and from where.
#pragma once

#include <optional>

#include <tessera/geometry/bounds.hpp>
#include <tessera/shaders/detail/projector.hpp>
#include <tessera/shaders/detail/shadow.hpp>
#include <tessera/shaders/light.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// One light, as it arrives at a surface.
struct LightSample {
    /// Of unit length, towards the light.
    Vec3 direction;
    /// Positive wherever the result counts.
    Float n_dot_l;
    /// The product of the distance, cone and shadow factors.
    Float strength;
    Float distance;
};

/// saturate(x * slope + offset)^power: the shape of every cone, and of the linear and power falloffs.
struct Fade {
    float slope = 0;
    float offset = 1;
    float power = 1;

    TESSERA_INLINE Float operator()(Float x) const {
        const Float ramp = saturate(fma(x, slope, offset));
        return power == 1 ? ramp : power == 2 ? square(ramp) : raised(ramp);
    }

private:
    [[nodiscard]] Float raised(Float ramp) const;
};

/// The distance at which a light ends; infinite if it never does.
float reach_of(const DistanceLaw& falloff);

/// The half-angle in degrees that a spot's shadow map, projector and beam cover. A flat map cannot reach 90
/// degrees, so it is at most 85.
float covered_angle(const ConeLaw& cone);

/// A world-space Light, with what is the same for every pixel worked out. It points to the light's projector.
struct PreparedLight {
    LightType type;
    /// Whether it has a projector, a highlight colour of its own, or glass in its shadow.
    bool is_tinted;
    bool shines_through_glass = false;
    /// Whether it can be zero on a surface that faces it.
    bool has_limits;
    /// Whether `cone` takes the angle off the axis, and not its cosine.
    bool cone_takes_angle = false;
    glm::vec3 radiance;
    glm::vec3 position;
    DistanceLaw falloff;
    Fade distance_fade;
    /// Of unit length, against the way the light travels.
    glm::vec3 backwards;
    Fade cone;
    Shadow shadow;
    glm::vec3 highlight_radiance;
    std::optional<Projector> projector;
    /// Nothing outside this box is lit. Its sides may be infinite.
    Bounds extent;
    /// For a directional light of a photo: a unit vector for each lane, which replaces `backwards`.
    const Vec3* sampled_direction = nullptr;

    explicit PreparedLight(const Light& light);
    void set_shadow(const Shadow& its_shadow);

    /// Towards the light, and as long as the distance to it; for a directional light, of unit length.
    [[nodiscard]] TESSERA_INLINE Vec3 offset_from(const Vec3& point) const {
        if (type != LightType::directional) return position - point;
        return sampled_direction == nullptr ? Vec3(backwards) : *sampled_direction;
    }
    [[nodiscard]] TESSERA_INLINE Float distance_of(const Vec3& offset) const {
        return type == LightType::directional ? 1 : sqrt(max(dot(offset, offset), 1e-30f));
    }

    struct Falloff {
        Float inverse_distance;
        /// The product of the distance and cone factors.
        Float strength;
    };
    [[nodiscard]] TESSERA_INLINE Falloff falloff_at(const Vec3& point, Float distance) const {
        if (type == LightType::directional) return {1, 1};
        Float scale;
        Float strength;
        if (const auto* law = std::get_if<Attenuation>(&falloff)) [[likely]] {
            const Float dimming = polynomial(distance, law->constant, law->linear, law->quadratic);
            // One division serves for both 1 / distance and 1 / dimming.
            const Float both = 1 / (distance * dimming);
            scale = both * dimming;
            strength = both * distance;
        } else {
            scale = 1 / distance;
            strength = std::holds_alternative<InverseSquare>(falloff)
                           ? square(scale) * saturate(1 - square(square(distance * distance_fade.slope)))
                           : distance_fade(distance);
        }
        if (type == LightType::spot) {
            const Float cosine = dot(position - point, backwards) * scale;
            strength *= cone(cone_takes_angle ? angle_of(cosine) : cosine);
        }
        return {scale, strength};
    }

    /// The light at a point, before shadows.
    [[nodiscard]] TESSERA_INLINE LightSample arriving_at(const Vec3& point, const Vec3& normal) const {
        const Vec3 offset = offset_from(point);
        const Float distance = distance_of(offset);
        const auto [scale, strength] = falloff_at(point, distance);
        return {offset * scale, dot(normal, offset) * scale, strength, distance};
    }

    /// The projector's colour, or white.
    [[nodiscard]] TESSERA_INLINE Vec3 tint_at(const Vec3& point) const {
        return projector ? projector->color_at(point) : Vec3(1);
    }
    /// The same, after any glass on the way to a surface with this vertex normal.
    [[nodiscard]] Vec3 tint_on(const Vec3& point, const Vec3& normal) const;

private:
    static Float angle_of(Float cosine);
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
