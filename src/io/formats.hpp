// Telling what a file is, so that one Tessera cannot read is named rather than misread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace tessera {

enum class ModelFormat : std::uint8_t { obj, stl, ply, gltf };

/// By the content where that is certain, else by the extension. Throws Error, saying what the file is
/// instead.
ModelFormat identify_model(const std::filesystem::path& file, std::string_view content);

/// What the first bytes show a file to be, such as "a ZIP archive", if that is a kind Tessera never reads.
std::string_view foreign_format(std::string_view content);

}  // namespace tessera
