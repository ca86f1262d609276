#include "io/references.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include <tessera/error.hpp>

#include "io/text.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 4> customary_folders{"textures", "maps", "images", "materials"};

/// Empty if there is no such file.
fs::path real_path(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

fs::path above(const fs::path& folder) { return (folder / "..").lexically_normal(); }

/// The first step from `root` down to `file`, or nothing if the file is not below it.
std::optional<fs::path> step_below(const fs::path& root, const fs::path& file) {
    if (root.empty()) return std::nullopt;
    const fs::path steps = file.lexically_relative(root);
    if (steps.empty() || steps == "." || *steps.begin() == "..") return std::nullopt;
    return *steps.begin();
}

}  // namespace

fs::path path_written_as(std::string_view reference) {
    constexpr std::size_t longest_path = 4096;
    if (reference.size() > longest_path || reference.find('\0') != std::string_view::npos) {
        throw Error(in_quotes(reference) + " is not a file name");
    }
    std::string text(reference);
    std::replace(text.begin(), text.end(), '\\', '/');
    if (lowercase(text).starts_with("file://")) return text.substr(std::string_view("file://").size());
    // A single letter before the colon is a Windows drive.
    if (const std::size_t colon = text.find("://"); colon != std::string::npos && colon > 1) {
        throw Error(in_quotes(reference) + " is a URL, and none is fetched; download it beside the model");
    }
    return text;
}

References::References(const fs::path& model, const std::vector<fs::path>& allowed_roots, Lookup exists,
                       FolderListings* shared_listings)
    : exists_(std::move(exists)), listings_(shared_listings != nullptr ? *shared_listings : own_listings_) {
    const auto settled = [&](const fs::path& path) {
        return exists_ ? path.lexically_normal() : real_path(path);
    };
    folder_ = settled(model.has_parent_path() ? model.parent_path() : ".");
    roots_.push_back(folder_);
    std::transform(allowed_roots.begin(), allowed_roots.end(), std::back_inserter(roots_), settled);
}

fs::path References::resolve(std::string_view reference, const fs::path& from) {
    std::string fault = " was not found";
    bool found_one = false;
    for (const fs::path& place : places_to_look(path_written_as(reference), from.empty() ? folder_ : from)) {
        if (exists_) {
            if (fs::path plain = place.lexically_normal(); permits(plain) && exists_(plain)) return plain;
            continue;
        }
        const std::optional<fs::path> file = find_in_any_case(place);
        if (!file) continue;
        std::error_code ignored;
        if (permits(*file) && fs::is_regular_file(*file, ignored)) return *file;
        if (found_one) continue;
        found_one = true;
        fault = permits(*file) ? " is not a regular file"
                               : " is outside the model's folder; to read it, allow " +
                                     in_quotes(file->parent_path().string()) +
                                     " with --allow-root (LoadOptions::allowed_roots)";
    }
    throw Error(in_quotes(reference) + fault);
}

/// The path as written; then ever shorter ends of it, since it may begin with folders of another machine.
std::vector<fs::path> References::places_to_look(const fs::path& written, const fs::path& from) const {
    constexpr std::size_t longest_end = 4;
    std::vector<fs::path> places{from / written};
    if (from != folder_) places.push_back(folder_ / written);

    std::vector<fs::path> ends;
    for (auto step = written.end(); step != written.begin() && ends.size() < longest_end;) {
        --step;
        if (step->empty() || *step == ".." || step->has_root_directory()) break;
        ends.insert(ends.begin(), ends.empty() ? *step : *step / ends.front());
    }
    for (const fs::path& end : ends) {
        places.push_back(from / end);
        if (from != folder_) places.push_back(folder_ / end);
    }
    if (ends.empty()) return places;
    for (const fs::path& parent : {folder_, above(folder_)}) {
        for (const std::string_view name : customary_folders) places.push_back(parent / name / ends.back());
    }
    return places;
}

bool References::permits(const fs::path& canonical) const {
    const auto holds_it = [&](const fs::path& root) { return step_below(root, canonical).has_value(); };
    if (std::any_of(roots_.begin(), roots_.end(), holds_it)) return true;
    // Links are already followed, so a sibling that is only a link to somewhere else does not count.
    const std::optional<fs::path> sibling = step_below(above(folder_), canonical.parent_path());
    return sibling &&
           std::count(customary_folders.begin(), customary_folders.end(), lowercase(sibling->string())) > 0;
}

std::optional<fs::path> References::find_in_any_case(const fs::path& wanted) {
    if (fs::path exact = real_path(wanted); !exact.empty()) return exact;
    fs::path found;
    for (const fs::path& step : wanted) {
        fs::path next = real_path(found / step);
        if (next.empty()) {
            const std::string entry = listings_.entry_like(found, step.string());
            if (!entry.empty()) next = real_path(found / entry);
        }
        if (next.empty()) return std::nullopt;
        found = next;
    }
    return found;
}

}  // namespace tessera
