#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// Finds the files that a model names, and keeps it from naming private ones. Thread-safe.
class References {
public:
    using Lookup = std::function<bool(const std::filesystem::path& file)>;

    /// If `exists` is given, it stands in for the disk, and is asked only about permitted paths.
    References(const std::filesystem::path& model, const std::vector<std::filesystem::path>& allowed_roots,
               Lookup exists = {});

    /// The canonical path of the regular file that `reference` means, seen from the folder `from` (by default
    /// the model's). Backslashes, letter case and folders of the author's machine are forgiven.
    /// Throws Error, quoting the reference, if it is missing, a URL, or outside the permitted folders.
    std::filesystem::path resolve(std::string_view reference, const std::filesystem::path& from = {});

private:
    [[nodiscard]] std::vector<std::filesystem::path> places_to_look(const std::filesystem::path& written,
                                                                    const std::filesystem::path& from) const;
    [[nodiscard]] bool permits(const std::filesystem::path& canonical) const;
    std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& wanted);
    /// The entry of `folder` that is `name` but for letter case; empty if there is none.
    std::string entry_like(const std::filesystem::path& folder, const std::string& name);

    Lookup exists_;
    std::filesystem::path folder_;
    std::vector<std::filesystem::path> roots_;
    std::mutex mutex_;
    /// For each folder searched so far, its entries by their lower-case names.
    std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
};

}  // namespace tessera
