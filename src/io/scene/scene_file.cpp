#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/io/write_file.hpp>
#include <tessera/scene/baked_occlusion.hpp>

#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/scene/document.hpp"
#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

/// Parsed JSON takes about ten times the room of its text.
constexpr std::uint64_t max_json_bytes = std::uint64_t{1} << 28;

/// Calls `use` with the text of the file, and puts the file's name before the message of any Error.
void with_json_text(const std::filesystem::path& file, const std::function<void(std::string_view)>& use) {
    std::error_code unreadable;  // read_file reports it.
    const std::uint64_t size = std::filesystem::file_size(file, unreadable);
    if (!unreadable) check_limit(size, max_json_bytes, "bytes of JSON in " + file.string());
    const std::vector<std::byte> bytes = read_file(file);
    try {
        use(as_text(bytes));
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
}

/// Each object costs a pose, and each copy of a part a draw, so a short file could ask for very many.
void check_instance_count(const Scene& scene) {
    std::map<const Model*, std::uint64_t> parts_of;
    std::uint64_t count = 0;
    for (const Object& object : scene.objects) {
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

}  // namespace

namespace scene_format {

Scene read_scene(const JsonValue& root) {
    // First, since a newer file may well have keys that this version does not know.
    if (const auto value = root.find("version", {.low = 1})) {
        int version = 0;
        read(*value, version);
        if (version > format_version) {
            throw Error("the file is version " + std::to_string(version) +
                        ", and this Tessera reads up to version " + std::to_string(format_version));
        }
    }
    Scene scene;
    read(root, scene);
    std::ignore = root.require("objects");
    return scene;
}

void read_json_file(const std::filesystem::path& file, const std::function<void(const JsonValue&)>& use) {
    with_json_text(file, [&](std::string_view text) {
        const LoadOptions options;
        SceneAssets assets(file.parent_path(), options);
        use(JsonValue(*parse_json(text), assets));
    });
}

void write_json_file(const std::filesystem::path& file, std::string text) {
    text += '\n';
    write_file(file, std::as_bytes(std::span(text)));
}

}  // namespace scene_format

bool is_scene_file(const std::filesystem::path& file) {
    return is_keyword(file.extension().string(), ".json");
}

Scene load_scene(const std::filesystem::path& file, const LoadOptions& options) {
    Scene scene;
    if (is_scene_file(file)) {
        if (options.on_file) options.on_file(file);
        with_json_text(
            file, [&](std::string_view text) { scene = parse_scene(text, file.parent_path(), options); });
    } else {
        scene.objects.push_back({.model = load_model(file, options)});
    }
    return scene;
}

Scene parse_scene(std::string_view text, const std::filesystem::path& folder, const LoadOptions& options) {
    const scene_format::JsonDocument document = scene_format::parse_json(text);
    scene_format::SceneAssets assets(folder, options);
    const scene_format::JsonValue root(*document, assets);
    std::ignore = scene_format::read_scene(root);
    assets.load();
    Scene scene = scene_format::read_scene(root);
    check_instance_count(scene);
    if (scene.baked_ao) bake_occlusion(scene);
    return scene;
}

void set_scene_key(Scene& scene, std::string_view key, std::string_view value, const LoadOptions& options) {
    const scene_format::JsonDocument document = scene_format::json_of_assignment(key, value);
    scene_format::SceneAssets assets({}, options);
    const scene_format::JsonValue root(*document, assets);
    const std::optional<BakedAo> baked = scene.baked_ao;
    read(root, scene);
    assets.load();
    read(root, scene);
    if (scene.baked_ao != baked || (baked && key == "objects")) bake_occlusion(scene);
}

void save_scene(const Scene& scene, const std::filesystem::path& file) {
    std::string text;
    try {
        text = write(scene, scene_format::Destination{std::filesystem::absolute(file).parent_path()});
    } catch (const std::runtime_error& error) {
        throw Error(file.string() + ": cannot save the scene: " + error.what());
    }
    scene_format::write_json_file(file, std::move(text));
}

}  // namespace tessera
