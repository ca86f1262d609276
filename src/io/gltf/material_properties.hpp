// Where each property of a glTF material goes in a Material or its Pbr model.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include <tessera/shaders/material.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "io/gltf/images.hpp"
#include "io/gltf/value.hpp"

namespace tessera::gltf {

using FactorMember = std::variant<float Material::*, glm::vec3 Material::*, float Pbr::*, glm::vec3 Pbr::*>;
using MapMember = std::variant<TextureMap Material::*, TextureMap Pbr::*>;

/// A number or a colour. Its value is held to the rule of the member's field.
struct FactorProperty {
    /// A JSON pointer from the material, without the first slash.
    std::string_view path;
    FactorMember member;
    /// From glTF's unit to the member's.
    float scale = 1;
};

struct MapProperty {
    std::string_view path;
    MapMember member;
    ImageUse use;
};

/// All but emissiveStrength, which multiplies the emission, and the older specular-glossiness properties.
std::span<const FactorProperty> factor_properties();
std::span<const MapProperty> map_properties();

/// False for a property that the material's kind, unlit or specular-glossiness, leaves unread.
bool has_effect(Value material, std::string_view path);

/// The value at a property's path.
Value value_at(Value material, std::string_view path);

}  // namespace tessera::gltf
