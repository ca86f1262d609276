#pragma once

#include <filesystem>
#include <optional>

namespace tessera {

/// Where the program tessera-import is, if Tessera was built with assimp.
std::optional<std::filesystem::path> find_importer();

}  // namespace tessera
