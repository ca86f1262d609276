#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

namespace tessera {

/// Finds names in any letter case, and reads each folder only once. Thread-safe.
class FolderListings {
public:
    /// The entry of `folder` that is `name` but for letter case; empty if there is none.
    std::string entry_like(const std::filesystem::path& folder, const std::string& name);
    void clear();

private:
    std::mutex mutex_;
    /// For each folder searched so far, its entries by their lower-case names.
    std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
};

}  // namespace tessera
