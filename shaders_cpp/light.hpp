// A light, as plain data. It delivers color * intensity * distance factor * cone factor * shadow factor.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include <glm/vec3.hpp>

#include <tessera/shaders/texture_map.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class LightType : std::uint8_t { directional, point, spot, hemisphere };

/// 1 / (constant + linear * d + quadratic * d^2).
struct Attenuation {
    float constant = 1;
    float linear = 0.09f;
    float quadratic = 0.032f;

    static constexpr auto fields() {
        return std::tuple(field("constant", &Attenuation::constant, rule::non_negative),
                          field("linear", &Attenuation::linear, rule::non_negative),
                          field("quadratic", &Attenuation::quadratic, rule::non_negative));
    }

    friend bool operator==(const Attenuation&, const Attenuation&) = default;
};

/// glTF's law: saturate(1 - (d / range)^4) / d^2.
struct InverseSquare {
    float range = std::numeric_limits<float>::infinity();

    static constexpr auto fields() { return std::tuple(field("range", &InverseSquare::range, rule::reach)); }

    friend bool operator==(const InverseSquare&, const InverseSquare&) = default;
};

/// saturate((end - d) / (end - start)).
struct LinearFalloff {
    float start = 0;
    float end = 10;

    static constexpr auto fields() {
        return std::tuple(field("start", &LinearFalloff::start, rule::non_negative),
                          field("end", &LinearFalloff::end, rule::positive));
    }

    friend bool operator==(const LinearFalloff&, const LinearFalloff&) = default;
};

/// saturate(1 - d / range)^power.
struct PowerFalloff {
    float range = 10;
    float power = 2;

    static constexpr auto fields() {
        return std::tuple(
            field("range", &PowerFalloff::range, rule::positive),
            field("power", &PowerFalloff::power, rule::non_negative.with_slider(0.1f, 8), "Fade power"));
    }

    friend bool operator==(const PowerFalloff&, const PowerFalloff&) = default;
};

using DistanceLaw = std::variant<Attenuation, InverseSquare, LinearFalloff, PowerFalloff>;

/// Full strength within `inner` and none beyond `outer` (half-angles in degrees),
/// linear in the cosine between.
struct CutoffCone {
    float inner = 12.5f;
    float outer = 17.5f;
    /// glTF squares the ramp.
    bool squared = false;

    static constexpr auto fields() {
        constexpr Rule half_angle = Rule{.low = 0, .high = 180}.with_slider(0, 85);
        return std::tuple(field("inner", &CutoffCone::inner, half_angle, "Inner angle"),
                          field("outer", &CutoffCone::outer, half_angle, "Outer angle"));
    }

    friend bool operator==(const CutoffCone&, const CutoffCone&) = default;
};

/// saturate(cos(theta))^power, where theta is the angle off the axis.
struct CosineCone {
    float power = 16;

    static constexpr auto fields() {
        return std::tuple(
            field("power", &CosineCone::power, rule::non_negative.with_slider(1, 128), "Cone power"));
    }

    friend bool operator==(const CosineCone&, const CosineCone&) = default;
};

/// saturate(1 - theta / angle)^power, in degrees.
struct AngleCone {
    float angle = 30;
    float power = 3;

    static constexpr auto fields() {
        return std::tuple(
            field("angle", &AngleCone::angle,
                  Rule{.low = 0, .high = 180, .excludes_low = true}.with_slider(1, 85)),
            field("power", &AngleCone::power, rule::non_negative.with_slider(0.1f, 8), "Cone power"));
    }

    friend bool operator==(const AngleCone&, const AngleCone&) = default;
};

using ConeLaw = std::variant<CutoffCone, CosineCone, AngleCone>;

/// Moves a receiver towards the light. Lengths are in shadow texels, so they suit a scene of any scale.
struct ShadowBias {
    float constant = 0;
    /// Times the tangent of the angle between the normal and the light.
    float slope = 0;
    /// The most that the two add up to; 0 means no limit.
    float clamp = 0;

    static constexpr auto fields() {
        return std::tuple(field("constant", &ShadowBias::constant, rule::non_negative),
                          field("slope", &ShadowBias::slope, rule::non_negative),
                          field("clamp", &ShadowBias::clamp, rule::non_negative));
    }

    friend bool operator==(const ShadowBias&, const ShadowBias&) = default;
};

struct ShadowSettings {
    static constexpr int max_pcf = 9;
    static constexpr int max_disc_radius = 32;
    static constexpr int max_disc_taps = 64;
    static constexpr int max_cascades = 8;
    static constexpr int max_normal_offset = 8;

    /// Texels along each side of a map. A point light has six maps, and each cascade has one.
    int size = 2048;
    /// The filter is a box of pcf x pcf bilinear comparisons.
    int pcf = 3;
    /// If above 0, the filter is instead `disc_taps` comparisons within this many texels.
    float disc_radius = 0;
    int disc_taps = 24;
    /// Directional lights: how many maps share the view, the nearest covering least.
    int cascades = 1;
    /// The receiver moves along its vertex normal by this times (pcf / 2 + 1) texels.
    float normal_offset = 1;
    ShadowBias bias;
    /// Whether the filter follows the receiver's slope. By default, discs and boxes wider than 3 do.
    std::optional<bool> receiver_plane;

    static constexpr auto fields() {
        return std::tuple(
            field("size", &ShadowSettings::size, {.low = 1, .high = max_image_size}),
            field("pcf", &ShadowSettings::pcf, {.low = 1, .high = max_pcf}, "Filter width"),
            field("disc_radius", &ShadowSettings::disc_radius, {.low = 0, .high = max_disc_radius},
                  "Soft radius"),
            field("disc_taps", &ShadowSettings::disc_taps, {.low = 1, .high = max_disc_taps}),
            field("cascades", &ShadowSettings::cascades, {.low = 1, .high = max_cascades}),
            field("normal_offset", &ShadowSettings::normal_offset, {.low = 0, .high = max_normal_offset}),
            field("bias", &ShadowSettings::bias), field("receiver_plane", &ShadowSettings::receiver_plane));
    }

    friend bool operator==(const ShadowSettings&, const ShadowSettings&) = default;
};

enum class LightSpace : std::uint8_t {
    world,
    camera,  ///< Moves with the camera: +X is right, +Y up, and the camera looks along -Z.
};

struct Light {
    LightType type = LightType::directional;
    glm::vec3 color{1};
    /// At 1, a white matte surface that faces the light is white. glTF's units are divided by pi to match.
    float intensity = 1;
    LightSpace space = LightSpace::world;
    /// Point and spot lights.
    glm::dvec3 position{0};
    DistanceLaw falloff;
    /// The way the light travels: directional and spot lights.
    glm::vec3 direction{0, -1, 0};
    /// Spot lights.
    ConeLaw cone;
    std::optional<ShadowSettings> shadow;
    /// Replaces `color` in highlights.
    std::optional<glm::vec3> specular;

    /// Tints a spot or directional light, like a slide; there is no light outside the image.
    /// Its height spans a spot's cone, or `projector_height` units centred on a
    /// directional light's `position`.
    TextureMap projector;
    float projector_height = 2;
    /// Spot lights: makes the cone visible.
    /// Each unit of a ray's length gathers this share of the light there.
    float beam = 0;

    /// A hemisphere light is ambient light:
    /// `sky` on surfaces that face `up`, `ground` on those that face away.
    glm::vec3 sky{1};
    glm::vec3 ground{0};
    /// Also the top of a projector's image.
    glm::vec3 up{0, 1, 0};

    static constexpr const char* cascades_rule = "only a directional light's shadow has cascades";
    [[nodiscard]] bool obeys_cascades_rule() const {
        return type == LightType::directional || !shadow || shadow->cascades == 1;
    }

    static constexpr auto fields() {
        return std::tuple(field("color", &Light::color, rule::color, "Colour"),
                          field("intensity", &Light::intensity, rule::non_negative),
                          field("specular", &Light::specular, rule::color),
                          field("position", &Light::position), field("direction", &Light::direction),
                          field("projector_height", &Light::projector_height, rule::positive),
                          field("beam", &Light::beam, rule::non_negative), field("shadow", &Light::shadow),
                          field("sky", &Light::sky, rule::color),
                          field("ground", &Light::ground, rule::color), field("up", &Light::up));
    }

    friend bool operator==(const Light&, const Light&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
