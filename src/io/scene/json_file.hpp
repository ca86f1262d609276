// Whole JSON documents: from and to files, and from one setting.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tessera/io/load_options.hpp>

#include "io/scene/json_value.hpp"

namespace tessera::scene_format {

using JsonDocument = std::shared_ptr<const nlohmann::json>;

/// Allows a byte order mark and comments. Throws Error for bad syntax, a repeated key or absurd nesting.
JsonDocument parse_json(std::string_view text);
/// A document in which the dotted `key` has `value`: JSON, a list without its brackets, or a bare word.
JsonDocument json_of_assignment(std::string_view key, std::string_view value);

/// read_file, with the lower limit that JSON has.
std::vector<std::byte> read_json_bytes(const std::filesystem::path& file, const LoadOptions& options = {});
/// Hands `use` the root of a JSON file that names no models or textures. Errors gain the file's name.
void read_json_file(const std::filesystem::path& file, const std::function<void(const JsonValue& root)>& use);

/// Adds the final line end. The file appears whole or not at all.
void write_json_file(const std::filesystem::path& file, std::string text);

}  // namespace tessera::scene_format
