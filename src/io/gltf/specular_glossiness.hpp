// KHR_materials_pbrSpecularGlossiness in terms of metalness and roughness.
#pragma once

#include <memory>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <tessera/image/texture.hpp>
#include <tessera/shaders/material.hpp>

#include "io/lazy_image.hpp"
#include "io/load_context.hpp"

namespace tessera::gltf {

struct SpecularGlossiness {
    glm::vec3 diffuse{1};
    glm::vec3 specular{1};
    float glossiness = 1;
};

/// For a material whose specular colour and glossiness are the same all over.
void convert_factors(const SpecularGlossiness& factors, bool has_diffuse_map, Material& material);

/// To be used with an albedo, a metalness and a roughness of 1.
struct ConvertedMaps {
    std::shared_ptr<const Texture> albedo;
    std::shared_ptr<const Texture> metallic_roughness;
};

/// Converts texel by texel, at the size of the larger image. Either may be null.
ConvertedMaps convert_maps(const SpecularGlossiness& factors, const LazyImage* diffuse,
                           const LazyImage* specular_glossiness, LoadContext& context);

}  // namespace tessera::gltf
