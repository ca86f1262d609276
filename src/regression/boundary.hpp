// A tested folder may be a stranger's pull request. Its links, scene files and records must not reach the
// other files of the machine that runs the tests.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <tessera/regression/folder_test.hpp>

namespace tessera {

/// Each check throws Error, naming the file and the cause.
class TestBoundary {
public:
    explicit TestBoundary(const FolderTest& test);

    /// For inputs and stored files: a link may lead only into the test's folders or an allowed root.
    void check_found(const std::filesystem::path& file) const;
    /// For what a scene file or a record names, which may also be under the current folder.
    void check_named(const std::filesystem::path& file) const;
    /// Nothing is written through a link in the test's folders, since even one that stays inside could lead
    /// to a model's texture.
    void check_written(const std::filesystem::path& file) const;

private:
    /// The first step of the path that is a link and lies in the test's folders.
    [[nodiscard]] std::optional<std::filesystem::path> first_link(const std::filesystem::path& file) const;

    /// These have their links resolved. The readable ones include the test's own.
    std::vector<std::filesystem::path> own_folders_, readable_folders_;
    std::filesystem::path current_folder_;
};

}  // namespace tessera
