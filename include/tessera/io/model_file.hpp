#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Reads an OBJ, glTF, GLB, STL or PLY file. Throws Error, naming the file and the cause.
std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options = {});

/// The same from memory. `name` is for messages and for the paths of the files that the model names.
/// Those come from LoadOptions::read_file alone, never from the disk.
std::shared_ptr<Model> parse_model(std::span<const std::byte> bytes,
                                   const std::filesystem::path& name = "model",
                                   const LoadOptions& options = {});

}  // namespace tessera
#pragma GCC visibility pop
