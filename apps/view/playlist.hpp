#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tessera::view {

/// The files that Next and Previous go through: those that were opened together, or else a lone file's
/// neighbours in its folder.
class Playlist {
public:
    Playlist() = default;
    /// A folder stands for the models and scene files in it, by name. Throws Error if that leaves no file.
    explicit Playlist(std::span<const std::filesystem::path> paths);

    /// Empty without any files.
    [[nodiscard]] std::filesystem::path current() const { return files_.empty() ? "" : files_[position_]; }
    /// The same list at the next file, or for -1 the previous one. After the last comes the first.
    [[nodiscard]] Playlist stepped(int step) const;
    /// Such as "2/5"; empty for a lone file.
    [[nodiscard]] std::string place() const;

private:
    std::vector<std::filesystem::path> files_;
    std::size_t position_ = 0;
};

}  // namespace tessera::view
