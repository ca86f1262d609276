#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/scene/baked_occlusion.hpp>

#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/model_input.hpp"
#include "io/naming.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/text.hpp"
#include "out_of_memory.hpp"
#include "scene/recentred_files.hpp"

namespace tessera {
namespace {

using scene_format::JsonValue;
using scene_format::SceneAssets;

/// Each object costs a pose, and each copy of a part a draw, so a short file could ask for very many.
void check_instance_count(const Scene& scene) {
    std::map<const Model*, std::uint64_t> parts_of;
    std::uint64_t count = 0;
    for (const Object& object : scene.objects) {
        if (!object.model) continue;
        const auto [parts, is_new] = parts_of.try_emplace(object.model.get());
        if (is_new) {
            for (const Node& node : object.model->nodes) {
                parts->second += node.parts.size() * std::max<std::size_t>(node.instances.size(), 1);
            }
        }
        count += parts->second * (object.instances ? object.instances->size() : 1);
    }
    check_limit(count, limits::instances, "instances of meshes");
}

/// One reading of a scene file: see SceneAssets.
Scene read_scene(const JsonValue& root) {
    // First, since a newer file may well have keys that this version does not know.
    if (const auto value = root.find("version", {.low = 1})) {
        int version = 0;
        read(*value, version);
        if (version > scene_format::format_version) {
            throw Error("the file is version " + std::to_string(version) +
                        ", and this Tessera reads up to version " +
                        std::to_string(scene_format::format_version));
        }
    }
    Scene scene;
    read(root, scene);
    if (scene.camera) root.require("camera").blame([&] { scene_format::check_camera(*scene.camera); });
    std::ignore = root.require("objects");
    return scene;
}

void read_settings(std::span<const SceneSetting> settings, SceneAssets& assets, Scene& scene) {
    for (const SceneSetting& setting : settings) {
        naming(setting.origin, [&] {
            read(JsonValue(*scene_format::json_of_assignment(setting.key, setting.value), assets,
                           /*is_setting=*/true),
                 scene);
        });
    }
}

Scene bare_scene(const LoadedModel& loaded) {
    return {.objects = {{.model = loaded.model}}, .up = loaded.up};
}

}  // namespace

bool is_scene_file(const std::filesystem::path& file) {
    return is_keyword(file.extension().string(), ".json");
}

Scene load_scene(const std::filesystem::path& file, const LoadOptions& options) try {
    if (!is_scene_file(file)) return bare_scene(load_file_or_stream(file, options));
    const std::vector<std::byte> bytes = scene_format::read_json_bytes(file, options);
    return naming(file.string(), [&] { return parse_scene(as_text(bytes), file.parent_path(), options); });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

Scene parse_scene(std::string_view text, const std::filesystem::path& folder, const LoadOptions& options) {
    return reading({}, [&] {
        const scene_format::JsonDocument document = scene_format::parse_json(text);
        SceneAssets assets(folder, options);
        const JsonValue root(*document, assets);
        std::ignore = read_scene(root);
        assets.load();
        Scene scene = read_scene(root);
        check_instance_count(scene);
        migrate_recentred_scene(scene);
        if (scene.baked_ao) bake_occlusion(scene);
        return scene;
    });
}

bool SceneSetting::reaches_into_list() const {
    const std::size_t separator = key.find_first_of(".[");
    const std::string top = key.substr(0, separator);
    return (top == "objects" || top == "lights" || top == "probes") &&
           (separator != std::string::npos || trimmed(value).starts_with('{'));
}

void set_scene_keys(Scene& scene, std::span<const SceneSetting> settings, const LoadOptions& options) try {
    SceneAssets assets({}, options);
    Scene first_reading = std::ranges::any_of(settings, &SceneSetting::reaches_into_list) ? scene : Scene();
    read_settings(settings, assets, first_reading);
    assets.load();

    const std::optional<Camera> camera = scene.camera;
    const std::optional<BakedAo> baked = scene.baked_ao;
    read_settings(settings, assets, scene);
    if (scene.camera && scene.camera != camera)
        naming("camera", [&] { scene_format::check_camera(*scene.camera); });
    const bool has_new_objects = std::ranges::any_of(
        settings, [](const SceneSetting& setting) { return setting.key.starts_with("objects"); });
    if (has_new_objects) check_instance_count(scene);
    if (scene.baked_ao != baked || (baked && has_new_objects)) bake_occlusion(scene);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void set_scene_key(Scene& scene, std::string_view key, std::string_view value,
                   const LoadOptions& options) try {
    const SceneSetting setting{.key = std::string(key), .value = std::string(value)};
    set_scene_keys(scene, {&setting, 1}, options);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void save_scene(const Scene& scene, const std::filesystem::path& file) try {
    std::string text;
    try {
        text = write(scene, scene_format::Destination{std::filesystem::absolute(file).parent_path()});
    } catch (const std::runtime_error& error) {
        throw Error(ErrorKind::output, file.string() + ": cannot save the scene: " + error.what());
    }
    scene_format::write_json_file(file, std::move(text));
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
