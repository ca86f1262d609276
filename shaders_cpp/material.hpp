// What a surface is made of, as plain data. Colours are linear RGB.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <glm/vec3.hpp>

#include <tessera/shaders/shading_model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class AlphaMode : std::uint8_t {
    opaque,
    mask,   ///< Cut out where alpha is below the material's cutoff.
    blend,  ///< See-through.
};

/// Vertex and fragment functions of the user's own: see render/object_shader.hpp.
class ObjectShader {
public:
    virtual ~ObjectShader() = default;
    /// The set that they were compiled for.
    InstructionSet instruction_set{};
};

/// What most surfaces share; a model keeps the rest among its own parameters.
/// Each map multiplies the factor of the same name.
struct Material {
    std::string name;
    ShadingModel model;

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
    /// A model that the environment lights ignores it, and always reflects.
    float reflection = 0;

    // Physically based.
    float metallic = 0;
    float roughness = 0.5f;
    /// Roughness in green, metallic in blue.
    TextureMap metallic_roughness_map;
    /// Reflectance of a non-metal seen head-on.
    glm::vec3 fresnel_r0{0.04f};

    // For any model.
    /// How much of its light is the scene's own mirror image, from 0 to 1. The mesh must be flat, or a slab.
    float mirror = 0;
    /// In pixels of a picture 720 high. See-through materials have no outline.
    float outline_width = 0;
    glm::vec3 outline_color{0};
    /// The share of each light that edges the silhouette.
    glm::vec3 rim{0};
    float rim_power = 3;
    /// A glow at the silhouette, whatever the lights.
    glm::vec3 fresnel_rim{0};
    float fresnel_rim_power = 3;

    /// Values for the parameters of whichever model ends up drawing it, which replace that model's own.
    std::vector<Parameter> parameters;
    /// Your own vertex and fragment functions, which replace all of the above. See render/object_shader.hpp.
    std::shared_ptr<const ObjectShader> shader;

    static constexpr auto fields() {
        using namespace rule;
        return std::tuple(
            field("albedo", &Material::albedo, color), field("albedo_map", &Material::albedo_map),
            field("opacity", &Material::opacity, zero_to_one),
            field("opacity_map", &Material::opacity_map, data_texture), field("alpha", &Material::alpha),
            field("alpha_cutoff", &Material::alpha_cutoff, non_negative.with_slider(0, 1), "Cutoff"),
            field("double_sided", &Material::double_sided, {}, "Two-sided"),
            field("normal_map", &Material::normal_map, data_texture),
            field("normal_scale", &Material::normal_scale, finite.with_slider(0, 3)),
            field("emission", &Material::emission, color), field("emission_map", &Material::emission_map),
            field("occlusion_map", &Material::occlusion_map, data_texture),
            field("occlusion_strength", &Material::occlusion_strength, zero_to_one),
            field("uv_transform", &Material::uv_transform), field("specular", &Material::specular, color),
            field("specular_map", &Material::specular_map),
            field("shininess", &Material::shininess, non_negative.with_slider(1, 512)),
            field("shininess_map", &Material::shininess_map, data_texture),
            field("reflection", &Material::reflection, zero_to_one),
            field("metallic", &Material::metallic, zero_to_one),
            field("roughness", &Material::roughness, zero_to_one),
            field("metallic_roughness_map", &Material::metallic_roughness_map, data_texture, "Metal, rough"),
            field("fresnel_r0", &Material::fresnel_r0, {.low = 0, .high = 1, .is_color = true},
                  "Reflectance"),
            field("mirror", &Material::mirror, zero_to_one),
            field("outline_width", &Material::outline_width, non_negative.with_slider(0, 8), "Outline"),
            field("outline_color", &Material::outline_color, color), field("rim", &Material::rim, color),
            field("rim_power", &Material::rim_power, non_negative),
            field("fresnel_rim", &Material::fresnel_rim, color),
            field("fresnel_rim_power", &Material::fresnel_rim_power, non_negative));
    }

    friend bool operator==(const Material&, const Material&) = default;
};

/// Calls visit(TextureMap Material::*) for each of Material's own maps.
template <class Visit>
constexpr void for_each_map_member(Visit visit) {
    for_each_field<Material>([&]<class Value>(const Field<Material, Value>& field) {
        if constexpr (std::is_same_v<Value, TextureMap>) visit(field.member);
    });
}

/// Calls visit(const TextureMap&) for each map with a texture, in a material and in the model that draws it.
template <class Visit>
void for_each_map(const Material& material, const ShadingModel& model, Visit visit) {
    for_each_map_member([&](TextureMap Material::*member) {
        if (material.*member) visit(material.*member);
    });
    for (const TextureMap* map : model.maps()) visit(*map);
}

/// A vertex attribute (see Mesh::set_attribute) that materials read, as bake_occlusion leaves it.
struct BakedOcclusion {
    /// The share of ambient light that arrives.
    float visibility = 1;
};

}  // namespace tessera
#pragma GCC visibility pop
