#include "io/obj/mtl_materials.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <tessera/shaders/models/pbr.hpp>

#include "io/obj/mtl_textures.hpp"
#include "io/unorm.hpp"
#include "scene/tangent_direction.hpp"

namespace tessera {
namespace {

/// Blender writes its roughness r as Ns = 1000 (1 - r)^2, and its roughness texture unchanged as map_Ns.
constexpr float blender_full_shininess = 1000;

/// Otherwise map_d becomes the alpha of the colour texture, which saves a lookup at each pixel.
bool needs_opacity_map(const MtlEntry& entry) {
    return !entry.diffuse_map.file.empty() && !entry.dissolve_map.file.empty() &&
           entry.diffuse_map.file != entry.dissolve_map.file &&
           entry.diffuse_map.placement != entry.dissolve_map.placement;
}

struct EntryRecipes {
    Recipe albedo, opacity, specular, emission, normals, metallic_roughness, shininess, occlusion;

    explicit EntryRecipes(const MtlEntry& entry)
        : albedo{Recipe::Kind::color_and_alpha, entry.folder, entry.diffuse_map,
                 needs_opacity_map(entry) ? MtlMap() : entry.dissolve_map},
          opacity{Recipe::Kind::color_and_alpha,
                  entry.folder,
                  {},
                  needs_opacity_map(entry) ? entry.dissolve_map : MtlMap()},
          specular{Recipe::Kind::color_and_alpha, entry.folder, entry.specular_map},
          emission{Recipe::Kind::color_and_alpha, entry.folder, entry.emission_map},
          normals{Recipe::Kind::normals, entry.folder,
                  entry.normal_map.file.empty() ? entry.bump_map : entry.normal_map},
          metallic_roughness{Recipe::Kind::roughness_and_metallic, entry.folder,
                             entry.roughness_map.file.empty() && entry.is_from_blender ? entry.shininess_map
                                                                                       : entry.roughness_map,
                             entry.metallic_map},
          shininess{
              entry.is_from_blender ? Recipe::Kind::shininess_from_roughness : Recipe::Kind::one_channel,
              entry.folder, entry.shininess_map},
          occlusion{Recipe::Kind::one_channel, entry.folder, entry.occlusion_map} {}

    [[nodiscard]] std::array<const Recipe*, 8> all() const {
        return {&albedo,    &opacity,  &specular, &emission, &normals, &metallic_roughness,
                &shininess, &occlusion};
    }
};

/// Sets `map`, and says what it was made from.
const MadeTexture& attach_map(TextureMap& map, const Recipe& recipe, const MadeTextures& textures) {
    const MadeTexture& made = textures.at(recipe);
    if (!made.texture) return made;
    const MtlPlacement options = recipe.placement();
    map.texture = made.texture;
    map.sampler = Sampler::trilinear(options.clamp ? Wrap::clamp : Wrap::repeat);
    map.transform.scale = options.scale;
    // The file's V points up and ours down.
    map.transform.offset = {options.offset.x, 1 - options.scale.y - options.offset.y};
    return made;
}

/// Exporters leave a colour black, or out, when a map takes its place.
glm::vec3 color_factor(const std::optional<glm::vec3>& color, const MadeTexture& map,
                       const glm::vec3& fallback) {
    if (map.has_first && color.value_or(glm::vec3(0)) == glm::vec3(0)) return glm::vec3(1);
    return color.value_or(fallback);
}

void set_opacity(Material& material, const MtlEntry& entry, AlphaMode map_alpha) {
    // Tr is 1 - d, but some exporters write d under that name, so Tr 1 on its own is opaque.
    const float transparency = entry.transparency.value_or(0);
    material.opacity = clamp_to_unit(entry.dissolve.value_or(transparency >= 1 ? 1 : 1 - transparency));
    if (material.opacity == 0 && map_alpha != AlphaMode::opaque) material.opacity = 1;
    material.alpha = material.opacity < 1 ? AlphaMode::blend : map_alpha;
}

/// Fills in both families of models, so that either can be chosen.
/// Blinn-Phong's exponent is 2 / roughness^4 - 2.
void set_gloss(Material& material, const MtlEntry& entry, const MadeTexture& metallic_roughness) {
    if (entry.shininess) {
        // Scanners write 0 and trimesh 1 for "no highlight". Taken literally, they would whiten everything.
        if (*entry.shininess <= 1 && !material.shininess_map) material.specular = glm::vec3(0);
        material.shininess = std::max(*entry.shininess, 1.0f);
        material.roughness = std::sqrt(std::sqrt(2 / (material.shininess + 2)));
    } else if (entry.roughness) {
        const float alpha = std::clamp(*entry.roughness * *entry.roughness, 0.02f, 1.0f);
        material.shininess = std::max(2 / (alpha * alpha) - 2, 1.0f);
    }
    if (material.shininess_map && (entry.is_from_blender || entry.shininess.value_or(0) <= 1))
        material.shininess = blender_full_shininess;
    // As in Blender's exports, a map replaces its scalar.
    material.roughness =
        metallic_roughness.has_first ? 1 : clamp_to_unit(entry.roughness.value_or(material.roughness));
    material.metallic = metallic_roughness.has_second ? 1 : clamp_to_unit(entry.metallic.value_or(0));
    const auto add = [&](float Pbr::*member, std::optional<float> value, float scale = 1) {
        if (value.value_or(0) != 0)
            material.parameters.emplace_back(field_of(member), scale * clamp_to_unit(*value));
    };
    add(&Pbr::clearcoat, entry.clearcoat);
    add(&Pbr::clearcoat_roughness, entry.clearcoat_roughness);
    add(&Pbr::anisotropy, entry.anisotropy);
    add(&Pbr::anisotropy_rotation, glm::fract(entry.anisotropy_turns.value_or(0)), 360);
}

/// Model 0 is a constant colour and 1 has no highlight. Exporters write the higher ones whatever the look.
void set_illumination(Material& material, const MtlEntry& entry) {
    if (entry.illumination.value_or(2) < 2) material.specular = glm::vec3(0);
    // A scan's texture holds its own light. A plain colour stays lit, or only an outline would show.
    if (entry.illumination == 0 && material.albedo_map) material.model = Shading::unlit;
}

/// Some exporters write `d 0` for opaque, and no one saves a model of which nothing can be seen.
void reveal_if_all_invisible(std::span<Material> materials, LoadContext& context) {
    if (std::ranges::any_of(materials, [](const Material& material) { return material.opacity > 0; })) return;
    context.warn("every material has `d 0`, which would hide the whole model; they are drawn opaque");
    for (Material& material : materials) {
        material.opacity = 1;
        material.alpha = AlphaMode::opaque;
    }
}

Material interpret_entry(const MtlEntry& entry, Material material, const MadeTextures& textures) {
    const EntryRecipes recipes(entry);
    material.name = entry.name;
    const MadeTexture& albedo = attach_map(material.albedo_map, recipes.albedo, textures);
    material.albedo = color_factor(entry.diffuse, albedo, material.albedo);
    material.specular = color_factor(
        entry.specular, attach_map(material.specular_map, recipes.specular, textures), material.specular);
    material.emission = color_factor(
        entry.emission, attach_map(material.emission_map, recipes.emission, textures), material.emission);
    if (attach_map(material.normal_map, recipes.normals, textures).texture)
        material.normal_scale = recipes.normals.first.bump_scale;
    const MadeTexture& opacity = attach_map(material.opacity_map, recipes.opacity, textures);
    set_opacity(material, entry, (opacity.texture ? opacity : albedo).alpha);
    attach_map(material.shininess_map, recipes.shininess, textures);
    attach_map(material.occlusion_map, recipes.occlusion, textures);
    set_gloss(material, entry,
              attach_map(material.metallic_roughness_map, recipes.metallic_roughness, textures));
    set_illumination(material, entry);
    return material;
}

}  // namespace

std::vector<Material> make_materials(std::span<const MtlEntry> entries, const Material& plain,
                                     LoadContext& context) {
    MadeTextures textures;
    for (const MtlEntry& entry : entries) {
        const EntryRecipes recipes(entry);
        for (const Recipe* recipe : recipes.all()) textures.try_emplace(*recipe);
    }
    make_textures(textures, context);

    std::vector<Material> materials;
    materials.reserve(entries.size());
    for (const MtlEntry& entry : entries) materials.push_back(interpret_entry(entry, plain, textures));
    reveal_if_all_invisible(materials, context);
    return materials;
}

std::optional<TangentDirection> wanted_tangents(const MtlEntry& entry) {
    const Recipe normals = EntryRecipes(entry).normals;
    if (normals.first.file.empty() && entry.anisotropy.value_or(0) == 0) return std::nullopt;
    return tangent_direction({.transform = {.scale = normals.placement().scale}});
}

}  // namespace tessera
