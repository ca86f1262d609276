// The second half of materials.hpp: giving planned materials their textures.
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "io/gltf/materials.hpp"

namespace tessera::gltf {
namespace {

/// Materials that agree in their images and factors share one conversion.
using ConversionKey = std::tuple<const LazyImage*, const LazyImage*, std::array<float, 7>>;
using Conversions = std::map<ConversionKey, ConvertedMaps>;

const LazyImage* pixels_for(TextureMap Material::*map, const MaterialPlan& plan, const Images& images) {
    for (const MaterialPlan::WantedMap& wanted : plan.wanted) {
        if (wanted.map == MapMember(map)) return images.pixels(wanted.image);
    }
    return nullptr;
}

void attach_converted_maps(MaterialPlan& plan, const SpecularGlossiness& factors, const Images& images,
                           Conversions& conversions, LoadContext& context) {
    const LazyImage* diffuse = pixels_for(&Material::albedo_map, plan, images);
    const LazyImage* shine = pixels_for(&Material::metallic_roughness_map, plan, images);
    const std::array numbers{factors.diffuse.r,  factors.diffuse.g,  factors.diffuse.b, factors.specular.r,
                             factors.specular.g, factors.specular.b, factors.glossiness};
    const auto [entry, is_new] = conversions.try_emplace({diffuse, shine, numbers});
    if (is_new) entry->second = convert_maps(factors, diffuse, shine, context);
    Material& material = plan.material;
    material.albedo_map.texture = entry->second.albedo;
    material.metallic_roughness_map.texture = entry->second.metallic_roughness;
    material.albedo = glm::vec3(1);
    material.metallic = material.roughness = 1;
    material.fresnel_r0 = Material().fresnel_r0;
}

}  // namespace

std::vector<Material> finish_materials(std::vector<MaterialPlan> plans, const Document& document,
                                       Buffers& buffers, LoadContext& context) {
    Images images(document);
    for (const MaterialPlan& plan : plans) {
        for (const MaterialPlan::WantedMap& wanted : plan.wanted)
            images.request(wanted.image, wanted.use, plan.is_variant_only);
    }
    images.load(buffers, context);

    Conversions conversions;
    std::vector<Material> materials;
    materials.reserve(plans.size());
    for (MaterialPlan& plan : plans) {
        for (const MaterialPlan::WantedMap& wanted : plan.wanted) {
            if (wanted.use != ImageUse::pixels)
                plan.map(wanted.map).texture = images.texture(wanted.image, wanted.use);
        }
        if (plan.to_convert) attach_converted_maps(plan, *plan.to_convert, images, conversions, context);
        if (plan.layers != Pbr()) plan.material.model = plan.layers;
        materials.push_back(std::move(plan.material));
    }
    return materials;
}

}  // namespace tessera::gltf
