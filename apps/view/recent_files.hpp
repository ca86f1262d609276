#pragma once

#include <filesystem>
#include <vector>

namespace tessera::view {

/// The last files that were opened or saved, newest first.
class RecentFiles {
public:
    /// Keeps them in memory only.
    RecentFiles() = default;
    /// Keeps them in $XDG_STATE_HOME/tessera/recent-files, a path on each line.
    static RecentFiles of_user();

    /// A list that cannot be stored is no reason to disturb the user, so this never throws.
    void add(const std::filesystem::path& file);
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    void read();

    std::filesystem::path store_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace tessera::view
