// Telling what a file is, so that one Tessera cannot read is named rather than misread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "io/input_file.hpp"

namespace tessera {

/// Where an archive holds one model in several formats, the earliest of these is read.
enum class ModelFormat : std::uint8_t { gltf, obj, assimp, three_mf, ply, off, stl, gzip, zip };

inline constexpr std::string_view gzip_signature = "\x1f\x8b\x08";

/// A format that assimp reads for Tessera.
struct AssimpFormat {
    std::string_view extension;
    std::string_view name;
    /// Files such as configure.ac end the same way, so a search for models passes over them all.
    bool shares_extension = false;
};

/// By the file's content where that is certain, else by its extension. Null if it is in none of them.
const AssimpFormat* find_assimp_format(const std::filesystem::path& file, const InputFile& input);

std::filesystem::path without_gzip_extension(const std::filesystem::path& file);
/// Whether the name ends as that of an image does, in a format that Tessera reads or in one that models often
/// name.
bool has_image_extension(std::string_view name);

/// Lower for the extensions of formats that keep more of a model.
int rank_of_format(const std::filesystem::path& file);

/// For "a.obj.gz" it is OBJ.
std::optional<ModelFormat> format_by_extension(const std::filesystem::path& file);
/// What the extension shows a file to be, such as "a USD file", if that is a model that Tessera cannot read.
std::string_view unread_model_format(const std::filesystem::path& file);

/// By the content where that is certain, else by the extension, else by what the content looks like.
/// It reads only the file's start. Throws Error, saying what else it is.
ModelFormat identify_model(const std::filesystem::path& file, const InputFile& input);

/// What the first bytes show a file to be, such as "a PDF document". Empty for the text of a model, for a PNG
/// or JPEG image, and for anything unknown.
std::string_view foreign_format(std::string_view content);

}  // namespace tessera
