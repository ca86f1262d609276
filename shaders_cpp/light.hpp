// A light, as plain data. It delivers color * intensity * distance factor * cone factor * shadow factor.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <variant>

#include <glm/vec3.hpp>

namespace tessera {

enum class LightType : std::uint8_t { directional, point, spot };

/// 1 / (constant + linear * d + quadratic * d^2).
struct Attenuation {
    float constant = 1;
    float linear = 0.09f;
    float quadratic = 0.032f;

    friend bool operator==(const Attenuation&, const Attenuation&) = default;
};

/// glTF's law: saturate(1 - (d / range)^4) / d^2.
struct InverseSquare {
    float range = std::numeric_limits<float>::infinity();

    friend bool operator==(const InverseSquare&, const InverseSquare&) = default;
};

using DistanceLaw = std::variant<Attenuation, InverseSquare>;

/// Full strength within `inner` and none beyond `outer` (half-angles in degrees), linear in the cosine between.
struct CutoffCone {
    float inner = 12.5f;
    float outer = 17.5f;
    /// glTF squares the ramp.
    bool squared = false;

    friend bool operator==(const CutoffCone&, const CutoffCone&) = default;
};

using ConeLaw = std::variant<CutoffCone>;

struct ShadowSettings {
    /// Texels along each side of the map.
    int size = 2048;
    /// The filter is a box of pcf x pcf bilinear comparisons, from 1 to 9.
    int pcf = 3;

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
    glm::vec3 position{0};
    DistanceLaw falloff;
    /// The way the light travels: directional and spot lights.
    glm::vec3 direction{0, -1, 0};
    /// Spot lights.
    ConeLaw cone;
    std::optional<ShadowSettings> shadow;

    friend bool operator==(const Light&, const Light&) = default;
};

}  // namespace tessera
