#include "io/obj/mtl_materials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "io/model_image.hpp"
#include "io/obj/mtl_images.hpp"
#include "io/obj/mtl_map_options.hpp"
#include "io/parallel.hpp"

namespace tessera {
namespace {

/// How to make one texture from up to two of an entry's maps.
struct Recipe {
    enum class Kind : std::uint8_t {
        color_and_alpha,
        normals,
        roughness_and_metallic,
        shininess,
        shininess_from_roughness
    };

    Kind kind;
    std::filesystem::path folder;
    MtlMap first;
    MtlMap second;

    /// How the texture lies on the texture coordinates.
    [[nodiscard]] MtlPlacement placement() const {
        if (first.file.empty() || second.file.empty()) return (first.file.empty() ? second : first).placement;
        return shared_placement(first.placement, second.placement);
    }
    [[nodiscard]] bool combines_placements() const {
        return !first.file.empty() && !second.file.empty() && first.placement != second.placement;
    }

    /// All that the texels depend on.
    [[nodiscard]] auto key() const {
        const auto of_map = [&](const MtlMap& map) {
            const MtlPlacement place = combines_placements() ? map.placement : MtlPlacement();
            return std::tuple(std::string_view(map.file), map.channel, map.base, map.gain, place.scale.x,
                              place.scale.y, place.offset.x, place.offset.y, place.clamp);
        };
        return std::tuple(kind, of_map(first), of_map(second), std::string_view(folder.native()));
    }
    bool operator<(const Recipe& other) const { return key() < other.key(); }
};

struct MadeTexture {
    std::shared_ptr<const Texture> texture;
    bool has_first = false;
    bool has_second = false;
    AlphaMode alpha = AlphaMode::opaque;
};

/// Channels are combined as bytes, so an HDR image is clipped first.
Image as_bytes(Image image) {
    if (image.format() != PixelFormat::rgba32f) return image;
    Image bytes(image.width(), image.height());
    std::transform(
        image.pixels<float>().begin(), image.pixels<float>().end(), bytes.pixels<std::uint8_t>().begin(),
        [](float value) { return std::uint8_t(std::lround(linear_to_srgb(std::min(value, 1.0f)) * 255)); });
    return bytes;
}

/// With its options applied. Empty if there is no map, or after a warning.
Image load_map(const MtlMap& map, const Recipe& recipe, LoadContext& context) {
    if (map.file.empty() || map.file.ends_with('\\') || map.file == ".") return {};
    Image image = load_model_image({map.file, std::nullopt, recipe.folder}, context).value_or(Image());
    if (recipe.kind == Recipe::Kind::color_and_alpha && recipe.second.file.empty() && !map.has_value_range())
        return image;
    image = as_bytes(std::move(image));
    if (image.width() == 0) return image;
    if (recipe.kind != Recipe::Kind::normals || !looks_like_normals(image)) apply_value_range(image, map);
    return with_placement(std::move(image), map.placement, recipe.placement());
}

/// With no map_d to say so, alpha may be a gloss map or never filled in. Only a cut-out is unmistakable.
bool has_cut_out(const Image& image) {
    if (image.format() == PixelFormat::rgba32f || !has_alpha(image)) return false;
    const auto is_solid = [](const Rgba8& pixel) { return pixel.a >= 128; };
    return std::ranges::any_of(image.pixels(), is_solid) && !std::ranges::all_of(image.pixels(), is_solid) &&
           alpha_mode_for(image) == AlphaMode::mask;
}

/// Blender writes its roughness r as Ns = 1000 (1 - r)^2, and its roughness texture unchanged as map_Ns.
constexpr float blender_full_shininess = 1000;

Image shininess_image(const Image& source, const Recipe& recipe) {
    Image shininess;
    copy_channel(source, recipe.first.channel, shininess, 0);
    if (recipe.kind == Recipe::Kind::shininess) return shininess;
    for (Rgba8& pixel : shininess.pixels())
        pixel.r = std::uint8_t(((255 - pixel.r) * (255 - pixel.r) + 127) / 255);
    return shininess;
}

MadeTexture make_texture(const Recipe& recipe, LoadContext& context) {
    // The colour image named again under map_d means its alpha, never its brightness.
    const bool names_own_alpha =
        recipe.kind == Recipe::Kind::color_and_alpha && recipe.second.file == recipe.first.file;
    const bool keeps_own_alpha = names_own_alpha && !recipe.combines_placements();
    Image image = load_map(recipe.first, recipe, context);
    const Image second = keeps_own_alpha ? Image() : load_map(recipe.second, recipe, context);
    MadeTexture made{nullptr, image.width() > 0, second.width() > 0};
    if (!made.has_first && !made.has_second) return made;

    if (recipe.kind == Recipe::Kind::color_and_alpha) {
        if (made.has_second) {
            const bool means_alpha = names_own_alpha || (recipe.second.channel == 0 && has_alpha(second));
            copy_channel(second, means_alpha ? 'm' : recipe.second.channel, image, 3);
        }
        if (made.has_second || keeps_own_alpha) {
            made.alpha = alpha_mode_for(image);
        } else if (has_cut_out(image)) {
            made.alpha = AlphaMode::mask;
        }
    } else if (recipe.kind == Recipe::Kind::normals) {
        if (!looks_like_normals(image)) image = normals_from_heights(image, recipe.first.channel);
    } else if (recipe.kind == Recipe::Kind::roughness_and_metallic) {
        Image packed;
        if (made.has_first) copy_channel(image, recipe.first.channel, packed, 1);
        if (made.has_second) copy_channel(second, recipe.second.channel, packed, 2);
        image = std::move(packed);
    } else {
        image = shininess_image(image, recipe);
    }
    if (recipe.kind != Recipe::Kind::color_and_alpha) image.reinterpret(PixelFormat::rgba8);
    made.texture = std::make_shared<const Texture>(image);
    return made;
}

struct EntryRecipes {
    Recipe albedo, specular, emission, normals, metallic_roughness, shininess;

    explicit EntryRecipes(const MtlEntry& entry)
        : albedo{Recipe::Kind::color_and_alpha, entry.folder, entry.diffuse_map, entry.dissolve_map},
          specular{Recipe::Kind::color_and_alpha, entry.folder, entry.specular_map},
          emission{Recipe::Kind::color_and_alpha, entry.folder, entry.emission_map},
          normals{Recipe::Kind::normals, entry.folder,
                  entry.normal_map.file.empty() ? entry.bump_map : entry.normal_map},
          metallic_roughness{Recipe::Kind::roughness_and_metallic, entry.folder,
                             entry.roughness_map.file.empty() && entry.is_from_blender ? entry.shininess_map
                                                                                       : entry.roughness_map,
                             entry.metallic_map},
          shininess{entry.is_from_blender ? Recipe::Kind::shininess_from_roughness : Recipe::Kind::shininess,
                    entry.folder, entry.shininess_map} {}

    [[nodiscard]] std::array<const Recipe*, 6> all() const {
        return {&albedo, &specular, &emission, &normals, &metallic_roughness, &shininess};
    }
};

using MadeTextures = std::map<Recipe, MadeTexture>;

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

float unit_clamped(float value) { return std::clamp(value, 0.0f, 1.0f); }

void set_opacity(Material& material, const MtlEntry& entry, AlphaMode map_alpha) {
    // Tr is 1 - d, but some exporters write d under that name, so Tr 1 on its own is opaque.
    const float transparency = entry.transparency.value_or(0);
    material.opacity = unit_clamped(entry.dissolve.value_or(transparency >= 1 ? 1 : 1 - transparency));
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
        metallic_roughness.has_first ? 1 : unit_clamped(entry.roughness.value_or(material.roughness));
    material.metallic = metallic_roughness.has_second ? 1 : unit_clamped(entry.metallic.value_or(0));
    material.clearcoat = unit_clamped(entry.clearcoat.value_or(0));
    material.clearcoat_roughness = unit_clamped(entry.clearcoat_roughness.value_or(0));
    material.anisotropy = unit_clamped(entry.anisotropy.value_or(0));
    material.anisotropy_rotation = 360 * entry.anisotropy_turns.value_or(0);
}

/// Model 0 is a constant colour and 1 has no highlight. Exporters write the higher ones whatever the look.
void set_illumination(Material& material, const MtlEntry& entry) {
    if (entry.illumination.value_or(2) < 2) material.specular = glm::vec3(0);
    // A scan's texture holds its own light. A plain colour stays lit, or only an outline would show.
    if (entry.illumination == 0 && material.albedo_map) material.shading = Shading::unlit;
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
    set_opacity(material, entry, albedo.alpha);
    attach_map(material.shininess_map, recipes.shininess, textures);
    set_gloss(material, entry,
              attach_map(material.metallic_roughness_map, recipes.metallic_roughness, textures));
    set_illumination(material, entry);
    return material;
}

}  // namespace

std::vector<Material> make_materials(std::span<const MtlEntry> entries, const Material& plain,
                                     LoadContext& context) {
    MadeTextures textures;
    std::vector<MadeTextures::iterator> jobs;
    for (const MtlEntry& entry : entries) {
        const EntryRecipes recipes(entry);
        for (const Recipe* recipe : recipes.all()) {
            if (const auto [slot, is_new] = textures.try_emplace(*recipe); is_new) jobs.push_back(slot);
        }
    }
    run_jobs(jobs.size(),
             [&](std::size_t index) { jobs[index]->second = make_texture(jobs[index]->first, context); });

    std::vector<Material> materials;
    materials.reserve(entries.size());
    for (const MtlEntry& entry : entries) materials.push_back(interpret_entry(entry, plain, textures));
    reveal_if_all_invisible(materials, context);
    return materials;
}

}  // namespace tessera
