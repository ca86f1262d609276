#pragma once

#include <filesystem>
#include <memory>

#include <tessera/io/load_options.hpp>

#include "io/input_file.hpp"

namespace tessera {

/// Reads a model as if it lay at `file`, which need not exist. It has no Model::source.
std::shared_ptr<Model> load_input(InputFile input, const std::filesystem::path& file,
                                  const LoadOptions& options);

}  // namespace tessera
