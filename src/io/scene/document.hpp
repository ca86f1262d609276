// Whole JSON files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/scene.hpp>

#include "io/scene/json_value.hpp"

namespace tessera::scene_format {

/// One reading of a scene file. Before SceneAssets::load it opens no file, and leaves models and textures
/// null.
Scene read_scene(const JsonValue& root);

/// Hands `use` the root of a JSON file that names no models or textures. Errors gain the file's name.
void read_json_file(const std::filesystem::path& file, const std::function<void(const JsonValue& root)>& use);

/// Adds the final line end. The file appears whole or not at all.
void write_json_file(const std::filesystem::path& file, std::string text);

}  // namespace tessera::scene_format
