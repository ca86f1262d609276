#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::bench {

struct RaceOptions {
    /// Scene files, models, and names from the built-in suite or technique_names. With none, all those names.
    std::vector<std::string> scenes;
    int turns = 5;
    /// If given, both pictures of each scene are saved here.
    std::filesystem::path pictures;
};

/// Prints a row for each scene, then the geometric mean of the ratios, which leaves the techniques out.
void race(const RaceOptions& options);

}  // namespace tessera::bench
