// These formats describe a surface much as MTL does, and share its quirks, so they are read as MTL entries.
#include "io/imported/imported_materials.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

#include "io/obj/mtl_materials.hpp"

namespace tessera {
namespace {

/// Embedded images become files that the context can open.
class ImportedImages {
public:
    ImportedImages(std::vector<std::vector<std::byte>> images, LoadContext& context)
        : images_(std::move(images)), names_(images_.size()), context_(context) {}

    MtlMap operator()(const ImportedMap& source) {
        MtlMap map{source.image < images_.size() ? embedded_name(source) : source.file};
        if (std::isfinite(source.scale.x + source.scale.y + source.offset.x + source.offset.y))
            map.placement = {source.scale, source.offset};
        return map;
    }

private:
    const std::string& embedded_name(const ImportedMap& source) {
        std::string& name = names_[source.image];
        if (name.empty()) {
            name = source.file.substr(source.file.find_last_of("/\\") + 1) + " (embedded image " +
                   std::to_string(source.image) + ")";
            context_.embed(name, std::move(images_[source.image]));
        }
        return name;
    }

    std::vector<std::vector<std::byte>> images_;
    std::vector<std::string> names_;
    LoadContext& context_;
};

std::optional<float> if_finite(std::optional<float> number) {
    return number && std::isfinite(*number) ? number : std::nullopt;
}

MtlEntry as_mtl_entry(const ImportedMaterial& source, ImportedImages& images) {
    MtlEntry entry{source.name};
    entry.diffuse = source.diffuse;
    entry.specular = source.specular;
    entry.emission = source.emission;
    entry.shininess = if_finite(source.shininess);
    entry.dissolve = if_finite(source.opacity);
    entry.roughness = if_finite(source.roughness);
    entry.metallic = if_finite(source.metallic);
    entry.diffuse_map = images(source.diffuse_map);
    entry.specular_map = images(source.specular_map);
    entry.emission_map = images(source.emission_map);
    entry.dissolve_map = images(source.opacity_map);
    entry.normal_map = images(source.normal_map);
    entry.shininess_map = images(source.shininess_map);
    entry.roughness_map = images(source.roughness_map);
    entry.metallic_map = images(source.metallic_map);
    entry.occlusion_map = images(source.occlusion_map);
    return entry;
}

/// Exporters disagree on which end of COLLADA's transparency is opaque, and nobody saves a mostly invisible
/// model.
void mend_inverted_opacity(std::span<MtlEntry> entries) {
    const auto is_invisible = [](const MtlEntry& entry) { return entry.dissolve.value_or(1) <= 0; };
    // The material of a mesh that has none says nothing about the exporter.
    const auto is_from_file = [](const MtlEntry& entry) { return entry.dissolve || entry.emission; };
    if (2 * std::ranges::count_if(entries, is_invisible) <= std::ranges::count_if(entries, is_from_file))
        return;
    for (MtlEntry& entry : entries) {
        if (entry.dissolve.value_or(1) < 1) entry.dissolve = 1 - *entry.dissolve;
    }
}

/// The wrap modes and the set of UVs, which an MtlMap cannot hold.
void set_sampling(TextureMap& map, const ImportedMap& source) {
    const auto wrap_of = [](ImportedWrap wrap) {
        return wrap == ImportedWrap::clamp    ? Wrap::clamp
               : wrap == ImportedWrap::mirror ? Wrap::mirror
                                              : Wrap::repeat;
    };
    if (!map || source.file.empty()) return;
    map.sampler.wrap_u = wrap_of(source.wrap_u);
    map.sampler.wrap_v = wrap_of(source.wrap_v);
    map.uv_set = source.uv_set == 1 ? 1 : 0;
}

void finish_material(Material& material, const ImportedMaterial& source) {
    // In these formats a texture replaces the colour, which is left at the modeller's default grey.
    if (material.albedo_map && !source.diffuse_map.file.empty()) material.albedo = glm::vec3(1);
    // Without the map that says where it glows, all of it would.
    if (!material.emission_map && !source.emission_map.file.empty()) material.emission = glm::vec3(0);
    if (source.is_unlit && material.albedo_map) material.model = Shading::unlit;
    set_sampling(material.albedo_map,
                 source.diffuse_map.file.empty() ? source.opacity_map : source.diffuse_map);
    set_sampling(material.opacity_map, source.opacity_map);
    set_sampling(material.specular_map, source.specular_map);
    set_sampling(material.emission_map, source.emission_map);
    set_sampling(material.normal_map, source.normal_map);
    set_sampling(material.shininess_map, source.shininess_map);
    set_sampling(material.metallic_roughness_map,
                 source.roughness_map.file.empty() ? source.metallic_map : source.roughness_map);
    set_sampling(material.occlusion_map, source.occlusion_map);
}

}  // namespace

std::vector<Material> make_imported_materials(ImportedScene& scene, LoadContext& context) {
    ImportedImages images(std::move(scene.images), context);
    std::vector<MtlEntry> entries;
    for (const ImportedMaterial& source : scene.materials) {
        entries.push_back(as_mtl_entry(source, images));
        entries.back().is_from_blender = scene.is_from_blender;
    }
    if (entries.empty()) return {};
    mend_inverted_opacity(entries);
    std::vector<Material> materials = make_materials(entries, Material(), context);
    for (std::size_t i = 0; i < materials.size(); ++i) finish_material(materials[i], scene.materials[i]);
    return materials;
}

}  // namespace tessera
