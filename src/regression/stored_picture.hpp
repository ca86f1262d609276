#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <tessera/image/compare.hpp>

namespace tessera {

/// A picture beside the one that is stored for it.
struct StoredPicture {
    std::filesystem::path file;
    Image actual;
    /// None if the file is missing or damaged.
    std::optional<Image> expected;
    bool matches = false;
    /// How they differ, or what is wrong with the file.
    std::string message;
};

StoredPicture compare_with_stored(Image actual, const std::filesystem::path& file,
                                  const Tolerance& tolerance);

}  // namespace tessera
