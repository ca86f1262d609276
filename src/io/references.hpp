#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/folder_listings.hpp"

namespace tessera {

/// A reference as a path, with forward slashes. Throws Error for a URL, and for what can be no path.
std::filesystem::path path_written_as(std::string_view reference);

/// Finds the files that a model names, and keeps it from naming private ones. Thread-safe.
class References {
public:
    using Lookup = std::function<bool(const std::filesystem::path& file)>;

    /// If `exists` is given, it stands in for the disk, and is asked only about permitted paths.
    /// Models that share listings read a folder once between them.
    References(const std::filesystem::path& model, const std::vector<std::filesystem::path>& allowed_roots,
               Lookup exists = {}, FolderListings* shared_listings = nullptr);

    /// The canonical path of the regular file that `reference` means, seen from the folder `from` (by default
    /// the model's). Backslashes, letter case and folders of the author's machine are forgiven.
    /// Throws Error, quoting the reference, if it is missing, a URL, or outside the permitted folders.
    std::filesystem::path resolve(std::string_view reference, const std::filesystem::path& from = {});

private:
    [[nodiscard]] std::vector<std::filesystem::path> places_to_look(const std::filesystem::path& written,
                                                                    const std::filesystem::path& from) const;
    [[nodiscard]] bool permits(const std::filesystem::path& canonical) const;
    std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& wanted);

    Lookup exists_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> roots_;
    FolderListings own_listings_;
    FolderListings& listings_;
};

}  // namespace tessera
