#include "regression/boundary.hpp"

#include <algorithm>

#include <tessera/error.hpp>

#include "io/naming.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr const char* how_to_allow = "; to read it, allow its folder with --allow-root";

/// With links followed as far as the path exists; empty if they go in a circle.
fs::path with_links_resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool lies_under(const fs::path& folder, const fs::path& path) {
    const fs::path steps = path.lexically_relative(folder);
    return !folder.empty() && !steps.empty() && *steps.begin() != "..";
}

bool lies_under_any(const std::vector<fs::path>& folders, const fs::path& path) {
    return std::ranges::any_of(folders, [&](const fs::path& folder) { return lies_under(folder, path); });
}

}  // namespace

TestBoundary::TestBoundary(const FolderTest& test)
    : own_folders_{with_links_resolved(test.folder)}, current_folder_(with_links_resolved(".")) {
    readable_folders_ = own_folders_;
    for (const fs::path& root : test.load.allowed_roots)
        readable_folders_.push_back(with_links_resolved(root));
    if (test.expected_folder.empty()) return;
    // The user chose the name, but a link of that name in the tested folder is not their choice.
    reading("", [&] { check_found(test.expected_folder); });
    own_folders_.push_back(with_links_resolved(test.expected_folder));
    readable_folders_.push_back(own_folders_.back());
}

void TestBoundary::check_found(const fs::path& file) const {
    const std::optional<fs::path> link = first_link(file);
    if (!link) return;
    std::error_code ignored;
    if (!fs::exists(*link, ignored)) throw Error(link->string() + ": is a link that leads nowhere");
    if (!lies_under_any(readable_folders_, with_links_resolved(file)))
        throw Error(link->string() + ": is a link out of the tested folder" + how_to_allow);
}

void TestBoundary::check_named(const fs::path& file) const {
    const fs::path real = with_links_resolved(file);
    if (lies_under_any(readable_folders_, real) || lies_under(current_folder_, real)) return;
    throw Error(file.string() + ": is outside the tested folder and the current one" + how_to_allow);
}

void TestBoundary::check_written(const fs::path& file) const {
    if (const std::optional<fs::path> link = first_link(file))
        throw Error(ErrorKind::output, file.string() + ": cannot write: " + link->string() + " is a link");
}

std::optional<fs::path> TestBoundary::first_link(const fs::path& file) const {
    fs::path folder;
    for (const fs::path& step : file) {
        std::error_code missing;
        if (!step.empty() && fs::is_symlink(folder / step, missing) &&
            lies_under_any(own_folders_, with_links_resolved(folder / ".")))
            return folder / step;
        folder /= step;
    }
    return std::nullopt;
}

void check_report_path(const FolderTest& test, const fs::path& file) {
    TestBoundary(test).check_written(file);
}

}  // namespace tessera
