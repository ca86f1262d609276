#pragma once

#include <filesystem>
#include <set>

#include <tessera/io/load_options.hpp>

namespace tessera {

struct NamedFiles {
    /// The input, and the existing files that it names: models, material libraries, buffers and images.
    std::set<std::filesystem::path> files;
    /// Whether a model names a file that cannot be found.
    bool lacks_any = false;
};

/// It only skims for names, so it is much quicker than a load, finds them in a damaged file too, and may list
/// a file that a load would not need.
NamedFiles files_named_by(const std::filesystem::path& input, const LoadOptions& options);

}  // namespace tessera
