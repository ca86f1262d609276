#include "regression/discovery.hpp"

#include <algorithm>

#include <fnmatch.h>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>

#include "io/formats.hpp"
#include "io/scene/json_file.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view image_suffix = ".expected.png";
constexpr std::string_view record_suffix = ".expected.json";

const fs::path& expected_root(const FolderTest& test) {
    return test.expected_folder.empty() ? test.folder : test.expected_folder;
}

/// Relative to the folder, and sorted.
std::vector<std::string> files_under(const fs::path& folder) try {
    std::vector<std::string> names;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
        std::error_code broken_link;  // Such a file is still a test, and fails.
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (!entry->is_directory(broken_link)) {
            names.push_back(entry->path().lexically_relative(folder).generic_string());
        }
    }
    std::ranges::sort(names);
    return names;
} catch (const fs::filesystem_error& failure) {
    throw Error(folder.string() + ": cannot list the folder: " + failure.code().message());
}

/// Folders hold other JSON too. What cannot be parsed may be a broken scene, and so must not be passed over.
bool is_other_json(const fs::path& file) try {
    bool is_scene = false;
    scene_format::read_json_file(file, [&](const scene_format::JsonValue& root) {
        is_scene = root.is_object() && root.find("objects").has_value();
    });
    return !is_scene;
} catch (const Error&) {
    return false;
}

bool is_test(const TestFiles& files) {
    if (files.name.ends_with(record_suffix)) return false;
    if (is_scene_file(files.input)) return fs::exists(files.image) || !is_other_json(files.input);
    return format_by_extension(files.input).has_value();
}

}  // namespace

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
        return ::fnmatch(("*" + pattern + "*").c_str(), text.c_str(), 0) == 0;
    });
}

std::vector<TestFiles> find_tests(const FolderTest& test) {
    std::vector<TestFiles> tests;
    for (const std::string& name : files_under(test.folder)) {
        if (matches_any(test.exclusions, name) || (!test.filters.empty() && !matches_any(test.filters, name)))
            continue;
        TestFiles files{name, test.folder / name,
                        expected_root(test) / std::string(name).append(image_suffix),
                        expected_root(test) / std::string(name).append(record_suffix)};
        if (is_test(files)) tests.push_back(std::move(files));
    }
    return tests;
}

std::vector<fs::path> find_orphans(const FolderTest& test) {
    std::vector<fs::path> orphans;
    if (!fs::is_directory(expected_root(test))) return orphans;
    for (const std::string& name : files_under(expected_root(test))) {
        for (const std::string_view suffix : {image_suffix, record_suffix}) {
            if (name.ends_with(suffix) &&
                !fs::exists(test.folder / name.substr(0, name.size() - suffix.size()))) {
                orphans.push_back(expected_root(test) / name);
            }
        }
    }
    return orphans;
}

}  // namespace tessera
