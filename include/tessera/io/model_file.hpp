#pragma once

#include <filesystem>
#include <memory>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/model.hpp>

namespace tessera {

/// Reads an OBJ, glTF, GLB, STL or PLY file. Throws Error, naming the file and the cause.
std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options = {});

}  // namespace tessera
