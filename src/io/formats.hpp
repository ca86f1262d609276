// Telling what a file is, so that one Tessera cannot read is named rather than misread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "io/input_file.hpp"

namespace tessera {

enum class ModelFormat : std::uint8_t { obj, stl, ply, gltf };

std::optional<ModelFormat> format_by_extension(const std::filesystem::path& file);
/// What the extension shows a file to be, such as "an FBX file", if that is a model that Tessera cannot read.
std::string_view unread_model_format(const std::filesystem::path& file);

/// By the content where that is certain, else by the extension, else by what the content looks like.
/// It reads only the file's start. Throws Error, saying what else it is.
ModelFormat identify_model(const std::filesystem::path& file, const InputFile& input);

/// What the first bytes show a file to be, such as "a ZIP archive", if that is a kind Tessera never reads.
std::string_view foreign_format(std::string_view content);

}  // namespace tessera
