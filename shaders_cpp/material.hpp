// What a surface is made of, as plain data. Colours are linear RGB.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tessera/image/sampler.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/instruction_set.hpp>

namespace tessera {

enum class Shading : std::uint8_t {
    unlit,
    normals,
    blinn_phong,
    pbr,
    phong,
    gouraud,
    fresnel_blinn_phong,
    hair,
    toon
};

/// A shading model gives the light that leaves a surface towards the eye. See lighting.hpp.
using ShadingModel = Vec<3> (*)(const Surface& surface, const Lighting& lighting);

enum class AlphaMode : std::uint8_t {
    opaque,
    mask,   ///< Cut out where alpha is below the material's cutoff.
    blend,  ///< See-through.
};

/// Scales texture coordinates, then rotates them, then offsets them, as KHR_texture_transform does.
struct UvTransform {
    glm::vec2 offset{0};
    glm::vec2 scale{1};
    /// Degrees.
    float rotate = 0;

    friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

/// A texture and how a material reads it. One without a texture leaves its factor as it is.
struct TextureMap {
    std::shared_ptr<const Texture> texture;
    Sampler sampler;
    UvTransform transform;
    /// 0 for the mesh's first UVs, 1 for its second.
    int uv_set = 0;
    /// The image file, where a scene file named one; it lets the scene be saved again.
    std::filesystem::path source;

    explicit operator bool() const { return texture != nullptr; }
    friend bool operator==(const TextureMap&, const TextureMap&) = default;
};

/// Each map multiplies the factor of the same name.
struct Material {
    std::string name;
    Shading shading = Shading::blinn_phong;

    /// Also multiplied by the mesh's vertex colours.
    glm::vec3 albedo{0.8f};
    TextureMap albedo_map;
    /// Alpha is this, times the alpha of albedo_map and of the vertex colours.
    float opacity = 1;
    /// Alpha channel. It serves where alpha has other coordinates than the albedo.
    TextureMap opacity_map;
    AlphaMode alpha = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;
    /// If false, back faces are culled unless the object says otherwise.
    bool double_sided = true;

    /// Tangent space, +Y up.
    TextureMap normal_map;
    float normal_scale = 1;
    glm::vec3 emission{0};
    TextureMap emission_map;
    /// Its red channel dims ambient light.
    TextureMap occlusion_map;
    float occlusion_strength = 1;
    /// Applied before each map's own transform.
    UvTransform uv_transform;

    // Blinn-Phong and its relatives.
    glm::vec3 specular{0};
    TextureMap specular_map;
    float shininess = 32;
    /// Red channel. It lowers the exponent to no less than 1.
    TextureMap shininess_map;
    /// How much of the environment is mirrored, times Fresnel (fresnel_r0) and smoothness (1 - roughness).
    /// Shading::pbr ignores it, and always reflects.
    float reflection = 0;

    // Physically based.
    float metallic = 0;
    float roughness = 0.5f;
    /// Roughness in green, metallic in blue.
    TextureMap metallic_roughness_map;
    /// Reflectance of a non-metal seen head-on.
    glm::vec3 fresnel_r0{0.04f};
    float anisotropy = 0;
    /// Degrees from the tangent, counter-clockwise.
    float anisotropy_rotation = 0;
    /// Direction in red and green, strength in blue.
    TextureMap anisotropy_map;
    float clearcoat = 0;
    /// Red channel.
    TextureMap clearcoat_map;
    float clearcoat_roughness = 0;
    /// Green channel.
    TextureMap clearcoat_roughness_map;
    TextureMap clearcoat_normal_map;
    float clearcoat_normal_scale = 1;

    // Hair. The first highlight has `specular` and `shininess`.
    /// How far each highlight's strand direction leans along the normal.
    float hair_shift = -0.1f;
    float hair_second_shift = 0.15f;
    /// Its red channel, less 0.5, is added to both shifts.
    TextureMap hair_shift_map;
    glm::vec3 hair_second_specular{0};
    float hair_second_shininess = 16;
    /// Whether strands run along the texture's u axis, and not up its image.
    bool hair_along_u = false;

    // Toon.
    /// The number of steps in diffuse light, and the width of their edges in units of N.L.
    int toon_bands = 2;
    float toon_softness = 0.02f;
    /// Replaces the bands: the light from N.L = 0 at its left edge to 1 at its right.
    TextureMap toon_ramp;
    /// Replaces both: lit where red exceeds ((1 - forward.L) / 2)^2. It is drawn for light from the right.
    TextureMap face_map;
    /// The head's own axes, in the mesh's space.
    glm::vec3 face_forward{0, 0, 1};
    glm::vec3 face_right{-1, 0, 0};

    // For any model.
    /// In pixels of a picture 720 high. See-through materials have no outline.
    float outline_width = 0;
    glm::vec3 outline_color{0};
    /// The share of each light that edges the silhouette.
    glm::vec3 rim{0};
    float rim_power = 3;
    /// A glow at the silhouette, whatever the lights.
    glm::vec3 fresnel_rim{0};
    float fresnel_rim_power = 3;

    /// Your own model, which replaces `shading`.
    ShadingModel model = nullptr;
    /// Your own vertex and fragment functions, which replace all of the above. See render/object_shader.hpp.
    std::shared_ptr<const ObjectShader> shader;

    friend bool operator==(const Material&, const Material&) = default;
};

inline constexpr std::array material_maps{
    &Material::albedo_map,           &Material::normal_map,     &Material::emission_map,
    &Material::occlusion_map,        &Material::specular_map,   &Material::metallic_roughness_map,
    &Material::anisotropy_map,       &Material::clearcoat_map,  &Material::clearcoat_roughness_map,
    &Material::clearcoat_normal_map, &Material::hair_shift_map, &Material::face_map,
    &Material::shininess_map,        &Material::opacity_map};

/// A vertex attribute (see Mesh::set_attribute) that materials read, as bake_occlusion leaves it.
struct BakedOcclusion {
    /// The share of ambient light that arrives.
    float openness = 1;
};

}  // namespace tessera
