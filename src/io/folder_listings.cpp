#include "io/folder_listings.hpp"

#include "io/text.hpp"

namespace tessera {

std::string FolderListings::entry_like(const std::filesystem::path& folder, const std::string& name) {
    const std::lock_guard lock(mutex_);
    auto listing = listings_.find(folder);
    if (listing == listings_.end()) {
        std::map<std::string, std::string> entries;
        std::error_code failure;
        for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end;
             at.increment(failure)) {
            const std::string entry = at->path().filename().string();
            // Folders list in no fixed order, so among names that differ only in case the least wins.
            std::string& chosen = entries[lowercase(entry)];
            if (chosen.empty() || entry < chosen) chosen = entry;
        }
        listing = listings_.emplace(folder, std::move(entries)).first;
    }
    const auto match = listing->second.find(lowercase(name));
    return match != listing->second.end() ? match->second : std::string();
}

void FolderListings::clear() {
    const std::lock_guard lock(mutex_);
    listings_.clear();
}

}  // namespace tessera
