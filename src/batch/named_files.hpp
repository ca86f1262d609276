#pragma once

#include <filesystem>
#include <set>

#include <tessera/io/load_options.hpp>

namespace tessera {

/// The input, and the existing files that it names: models, material libraries, buffers and images. It only
/// skims for names, so it is much quicker than a load, finds them in a damaged file too, and may list a file
/// that a load would not need.
std::set<std::filesystem::path> files_named_by(const std::filesystem::path& input,
                                               const LoadOptions& options);

}  // namespace tessera
