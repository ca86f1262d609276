#pragma once

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include <tessera/shaders/material.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "io/gltf/images.hpp"
#include "io/gltf/material_properties.hpp"
#include "io/gltf/primitives.hpp"
#include "io/gltf/specular_glossiness.hpp"

namespace tessera::gltf {

/// A material that still waits for its images.
struct MaterialPlan {
    struct WantedMap {
        MapMember map;
        int image;
        ImageUse use;
    };

    Material material;
    /// They become the material's model, unless that is unlit.
    Pbr layers;
    std::vector<WantedMap> wanted;
    UvSets uv_sets{0, 1};
    /// If set, the images wanted for albedo_map and metallic_roughness_map are in these terms.
    std::optional<SpecularGlossiness> to_convert;
    /// Whether only variants use it.
    bool is_variant_only = false;

    template <class T>
    T& at(T Material::*member) {
        return material.*member;
    }
    template <class T>
    T& at(T Pbr::*member) {
        return layers.*member;
    }
    TextureMap& map(const MapMember& member) {
        return std::visit([&](auto each) -> TextureMap& { return at(each); }, member);
    }
};

/// `index` is one of the file's materials, or -1 for glTF's default.
MaterialPlan plan_material(const Document& document, int index, LoadContext& context);

/// Decodes the images that the plans want, in parallel.
std::vector<Material> finish_materials(std::vector<MaterialPlan> plans, const Document& document,
                                       Buffers& buffers, LoadContext& context);

}  // namespace tessera::gltf
