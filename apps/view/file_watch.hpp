#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace tessera::view {

/// Notices when files change on disk. It polls, which also works where a file is replaced by renaming.
class FileWatch {
public:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& file);

    /// Call it before reading the file, so that no change can slip in between.
    void add(const std::filesystem::path& file);
    /// One that every poll looks at. `stamp` is that of the contents which the viewer has.
    void set_main_file(const std::filesystem::path& file, const Stamp& stamp);
    void remove(const std::filesystem::path& file);
    void merge(const FileWatch& newer);
    /// True once for each change, at the first poll that finds the files no longer being written.
    /// It looks at the main file, at those that have changed, and at a few hundred others in turn.
    bool poll();

private:
    std::map<std::string, Stamp> stamps_;
    std::set<std::string> always_polled_;
    std::string last_polled_;
    bool changing_ = false;
};

}  // namespace tessera::view
