#include "regression/discovery.hpp"

#include <algorithm>
#include <set>

#include <fnmatch.h>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>

#include "io/archives/archive.hpp"
#include "io/formats.hpp"
#include "io/scene/json_file.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view image_suffix = ".expected.png";
constexpr std::string_view views_suffix = ".views.expected.png";
constexpr std::string_view record_suffix = ".expected.json";

const fs::path& expected_root(const FolderTest& test) {
    return test.expected_folder.empty() ? test.folder : test.expected_folder;
}

/// Relative to the folder, and sorted. Links to folders are listed and not entered. Hidden names are tools'
/// own, such as .git, and are left out.
std::vector<std::string> files_under(const fs::path& folder) try {
    std::vector<std::string> names;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_symlink() || !entry->is_directory()) {
            names.push_back(entry->path().lexically_relative(folder).generic_string());
        }
    }
    std::ranges::sort(names);
    return names;
} catch (const fs::filesystem_error& failure) {
    throw Error(ErrorKind::bad_file,
                folder.string() + ": cannot list the folder: " + failure.code().message());
}

/// Even a link that leads nowhere is there.
bool is_there(const fs::path& file) {
    std::error_code missing;
    return fs::exists(fs::symlink_status(file, missing));
}

/// Folders hold other JSON too. What cannot be read may be a broken scene, and so must not be passed over.
bool is_other_json(const fs::path& file, const TestBoundary& boundary) try {
    boundary.check_found(file);
    bool is_scene = false;
    scene_format::read_json_file(file, [&](const scene_format::JsonValue& root) {
        is_scene = root.is_object() && root.find("objects").has_value();
    });
    return !is_scene;
} catch (const Error&) {
    return false;
}

/// The same for ZIP files.
bool is_other_archive(const fs::path& file, const TestBoundary& boundary) try {
    boundary.check_found(file);
    InputFile input(file);
    UnpackingBudget budget(input.size());
    return !Archive(std::move(input), budget).holds_a_model();
} catch (const Error&) {
    return false;
}

bool is_test(const TestFiles& files, const TestBoundary& boundary) {
    if (files.name.ends_with(record_suffix)) return false;
    if (is_scene_file(files.input)) return is_there(files.image) || !is_other_json(files.input, boundary);
    const std::optional<ModelFormat> format = format_by_extension(files.input);
    if (format == ModelFormat::zip) return is_there(files.image) || !is_other_archive(files.input, boundary);
    return format.has_value();
}

bool passes_filters(const FolderTest& test, const std::string& name) {
    return !matches_any(test.exclusions, name) && (test.filters.empty() || matches_any(test.filters, name));
}

void add_input(const FolderTest& test, const TestBoundary& boundary, const std::string& name,
               FolderListing& listing) {
    const auto stored = [&](std::string_view suffix) {
        return expected_root(test) / std::string(name).append(suffix);
    };
    TestFiles files{name, test.folder / name, stored(image_suffix), stored(views_suffix),
                    stored(record_suffix)};
    std::string obstacle;
    std::error_code broken_link;  // Such a file is still a test, and fails.
    if (fs::is_directory(files.input, broken_link)) {
        obstacle = "links to folders are not followed";
    } else if (const std::string_view format = unread_model_format(files.input); !format.empty()) {
        obstacle = "it is " + std::string(format) + ", which Tessera does not read";
    } else if (!is_test(files, boundary)) {
        return;
    }

    if (!passes_filters(test, name)) {
        listing.not_run.push_back({name, TestOutcome::filtered_out, "left out by --filter or --exclude"});
    } else if (!obstacle.empty()) {
        listing.not_run.push_back({name, TestOutcome::skipped, obstacle});
    } else {
        listing.tests.push_back(std::move(files));
    }
}

/// The name of the test that a stored file belongs to; empty for any other file.
std::string owner_of(const std::string& stored) {
    for (const std::string_view suffix : {views_suffix, image_suffix, record_suffix}) {
        if (stored.ends_with(suffix)) return stored.substr(0, stored.size() - suffix.size());
    }
    return {};
}

void add_deleted_inputs(const FolderTest& test, FolderListing& listing) {
    if (!fs::is_directory(expected_root(test))) return;
    std::set<std::string> deleted;
    for (const std::string& stored : files_under(expected_root(test))) {
        const std::string name = owner_of(stored);
        if (name.empty() || is_there(test.folder / name)) continue;
        listing.orphans.push_back(expected_root(test) / stored);
        deleted.insert(name);
    }
    for (const std::string& name : deleted) {
        listing.not_run.push_back({name, test.load.strict ? TestOutcome::error : TestOutcome::skipped,
                                   name + " was deleted; if that was meant, delete its stored files too"});
    }
}

}  // namespace

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return ::fnmatch(("*" + pattern + "*").c_str(), text.c_str(), 0) == 0;
    });
}

FolderListing find_tests(const FolderTest& test, const TestBoundary& boundary) {
    FolderListing listing;
    for (const std::string& name : files_under(test.folder)) add_input(test, boundary, name, listing);
    add_deleted_inputs(test, listing);
    std::ranges::sort(listing.not_run, {}, &TestResult::name);
    return listing;
}

}  // namespace tessera
