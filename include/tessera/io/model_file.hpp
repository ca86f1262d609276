#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Whether the name ends as a model's does, or as that of a ZIP file, which may hold one.
bool is_model_file(const std::filesystem::path& file);

/// Reads a model in any format that docs/models.md lists, which may be gzipped or in a ZIP file.
/// Throws Error, naming the file and the cause.
std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options = {});

/// The same from memory. `name` is for messages and for the paths of the files that the model names.
/// Those come from LoadOptions::read_file alone, never from the disk.
std::shared_ptr<Model> parse_model(std::span<const std::byte> bytes,
                                   const std::filesystem::path& name = "model",
                                   const LoadOptions& options = {});

}  // namespace tessera
#pragma GCC visibility pop
