#include "scene_files.hpp"

#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/io/write_file.hpp>

#include "bench/texture_image.hpp"
#include "glb_file.hpp"

namespace tessera::bench {
namespace {

/// Writes each model and texture once.
class AssetFolder {
public:
    explicit AssetFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
        create_directories(folder_);
    }

    std::filesystem::path file_of(const Model& model) {
        return save_once(&model, ".glb", [&](const std::filesystem::path& file) {
            const std::string bytes = glb_file_of(model);
            write_file(file, std::as_bytes(std::span(bytes)));
        });
    }
    std::filesystem::path file_of(const Texture& texture) {
        return save_once(&texture, ".png", [&](const std::filesystem::path& file) {
            save_png(eight_bit_image(texture), file);
        });
    }

private:
    std::filesystem::path save_once(const void* asset, const char* extension,
                                    const std::function<void(const std::filesystem::path&)>& save) {
        const auto [entry, is_new] =
            files_.try_emplace(asset, folder_ / (std::to_string(files_.size()) + extension));
        if (is_new) save(entry->second);
        return entry->second;
    }

    std::filesystem::path folder_;
    std::map<const void*, std::filesystem::path> files_;
};

/// Only the members that the suite uses. The benchmark compares pictures, so one that is missing shows.
MaterialOverride override_for(const Material& material, AssetFolder& assets) {
    MaterialOverride changes;
    const auto take = [&](auto... members) { (changes.set(members, material.*members), ...); };
    take(&Material::albedo, &Material::specular, &Material::shininess, &Material::metallic,
         &Material::roughness, &Material::alpha, &Material::opacity, &Material::double_sided);
    for_each_map_member([&](TextureMap Material::*member) {
        TextureMap map = material.*member;
        if (!map) return;
        map.source = assets.file_of(*map.texture);
        changes.set(member, map);
    });
    return changes;
}

}  // namespace

void save_with_assets(Scene scene, const std::filesystem::path& file) {
    AssetFolder assets(absolute(file).replace_extension());
    // Assets are known by their addresses, so all stay alive.
    const std::vector<Object> originals = scene.objects;
    for (Object& object : scene.objects) {
        Material material = object.model->materials.at(0);
        object.material.apply_to(material);
        object.material = override_for(material, assets);
        object.model = std::make_shared<const Model>(Model{.source = assets.file_of(*object.model)});
    }
    if (!scene.shading) scene.shading = Shading::blinn_phong;
    // The suite's only environment is the studio, which needs no file.
    if (scene.environment) scene.environment = Environment{.sky = true};
    save_scene(scene, file);
}

}  // namespace tessera::bench
