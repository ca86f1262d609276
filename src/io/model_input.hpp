#pragma once

#include <filesystem>
#include <memory>

#include <tessera/io/load_options.hpp>

#include "io/input_file.hpp"

namespace tessera {

struct LoadedModel {
    std::shared_ptr<Model> model;
    /// Which way is up in it: +Y, unless it was left unturned and its format has another custom.
    UpAxis up = UpAxis::y;
};

/// Reads a model as if it lay at `file`, which need not exist. It has no Model::source.
LoadedModel load_input(InputFile input, const std::filesystem::path& file, const LoadOptions& options);

/// Reads a regular file, which becomes the model's source.
LoadedModel load_file(const std::filesystem::path& file, const LoadOptions& options);

/// For a name that the user gave, which may also be "-" or a descriptor such as /dev/stdin. Names from inside
/// files never come here, since a pipe could keep the load waiting for ever.
LoadedModel load_file_or_stream(const std::filesystem::path& file, const LoadOptions& options);

}  // namespace tessera
