#include "io/gltf/material_properties.hpp"

#include <array>

#include <glm/trigonometric.hpp>

namespace tessera::gltf {

std::span<const FactorProperty> factor_properties() {
    static constexpr auto table = std::to_array<FactorProperty>({
        {"pbrMetallicRoughness/baseColorFactor", &Material::albedo},
        {"pbrMetallicRoughness/baseColorFactor/3", &Material::opacity},
        {"pbrMetallicRoughness/metallicFactor", &Material::metallic},
        {"pbrMetallicRoughness/roughnessFactor", &Material::roughness},
        {"alphaCutoff", &Material::alpha_cutoff},
        {"emissiveFactor", &Material::emission},
        {"normalTexture/scale", &Material::normal_scale},
        {"occlusionTexture/strength", &Material::occlusion_strength},
        {"extensions/KHR_materials_anisotropy/anisotropyStrength", &Pbr::anisotropy},
        {"extensions/KHR_materials_anisotropy/anisotropyRotation", &Pbr::anisotropy_rotation,
         glm::degrees(1.0f)},
        {"extensions/KHR_materials_clearcoat/clearcoatFactor", &Pbr::clearcoat},
        {"extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", &Pbr::clearcoat_roughness},
        {"extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", &Pbr::clearcoat_normal_scale},
        {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor",
         &Pbr::diffuse_transmission},
        {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor",
         &Pbr::diffuse_transmission_color},
        {"extensions/KHR_materials_dispersion/dispersion", &Pbr::dispersion},
        {"extensions/KHR_materials_ior/ior", &Pbr::ior},
        {"extensions/KHR_materials_iridescence/iridescenceFactor", &Pbr::iridescence},
        {"extensions/KHR_materials_iridescence/iridescenceIor", &Pbr::iridescence_ior},
        {"extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", &Pbr::iridescence_thickness_min},
        {"extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", &Pbr::iridescence_thickness_max},
        {"extensions/KHR_materials_sheen/sheenColorFactor", &Pbr::sheen_color},
        {"extensions/KHR_materials_sheen/sheenRoughnessFactor", &Pbr::sheen_roughness},
        {"extensions/KHR_materials_specular/specularFactor", &Pbr::specular_weight},
        {"extensions/KHR_materials_specular/specularColorFactor", &Pbr::specular_color},
        {"extensions/KHR_materials_transmission/transmissionFactor", &Pbr::transmission},
        {"extensions/KHR_materials_volume/thicknessFactor", &Pbr::thickness},
        {"extensions/KHR_materials_volume/attenuationColor", &Pbr::attenuation_color},
        {"extensions/KHR_materials_volume/attenuationDistance", &Pbr::attenuation_distance},
    });
    return table;
}

std::span<const MapProperty> map_properties() {
    static constexpr auto table = std::to_array<MapProperty>({
        {"pbrMetallicRoughness/baseColorTexture", &Material::albedo_map, ImageUse::color},
        {"pbrMetallicRoughness/metallicRoughnessTexture", &Material::metallic_roughness_map, ImageUse::data},
        {"normalTexture", &Material::normal_map, ImageUse::normals},
        {"occlusionTexture", &Material::occlusion_map, ImageUse::data},
        {"emissiveTexture", &Material::emission_map, ImageUse::color},
        {"extensions/KHR_materials_anisotropy/anisotropyTexture", &Pbr::anisotropy_map, ImageUse::data},
        {"extensions/KHR_materials_clearcoat/clearcoatTexture", &Pbr::clearcoat_map, ImageUse::data},
        {"extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", &Pbr::clearcoat_roughness_map,
         ImageUse::data},
        {"extensions/KHR_materials_clearcoat/clearcoatNormalTexture", &Pbr::clearcoat_normal_map,
         ImageUse::normals},
        {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture",
         &Pbr::diffuse_transmission_map, ImageUse::data},
        {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
         &Pbr::diffuse_transmission_color_map, ImageUse::color},
        {"extensions/KHR_materials_iridescence/iridescenceTexture", &Pbr::iridescence_map, ImageUse::data},
        {"extensions/KHR_materials_iridescence/iridescenceThicknessTexture", &Pbr::iridescence_thickness_map,
         ImageUse::data},
        {"extensions/KHR_materials_sheen/sheenColorTexture", &Pbr::sheen_color_map, ImageUse::color},
        {"extensions/KHR_materials_sheen/sheenRoughnessTexture", &Pbr::sheen_roughness_map, ImageUse::data},
        {"extensions/KHR_materials_specular/specularTexture", &Pbr::specular_weight_map, ImageUse::data},
        {"extensions/KHR_materials_specular/specularColorTexture", &Pbr::specular_color_map, ImageUse::color},
        {"extensions/KHR_materials_transmission/transmissionTexture", &Pbr::transmission_map, ImageUse::data},
        {"extensions/KHR_materials_volume/thicknessTexture", &Pbr::thickness_map, ImageUse::data},
    });
    return table;
}

bool has_effect(Value material, std::string_view path) {
    if (material.extension("KHR_materials_unlit"))
        return path.starts_with("pbrMetallicRoughness/baseColor") || path == "alphaCutoff";
    return !material.extension("KHR_materials_pbrSpecularGlossiness") ||
           !path.starts_with("pbrMetallicRoughness/");
}

Value value_at(Value material, std::string_view path) {
    const std::size_t slash = path.find('/');
    const std::string_view key = path.substr(0, slash);
    // No list in a material has more than four items, so an index is one digit.
    const Value value = key.size() == 1 ? material[std::size_t(key[0] - '0')] : material[key];
    return value && slash != std::string_view::npos ? value_at(value, path.substr(slash + 1)) : value;
}

}  // namespace tessera::gltf
