// Finding the tests under a folder, and their stored files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <tessera/regression/folder_test.hpp>

namespace tessera {

struct TestFiles {
    std::string name;
    std::filesystem::path input, image, record;
};

/// In the order of their names. Hidden files and folders are passed over.
std::vector<TestFiles> find_tests(const FolderTest& test);
std::vector<std::filesystem::path> find_orphans(const FolderTest& test);

/// Whether one of the shell patterns matches some part of the text.
bool matches_any(const std::vector<std::string>& patterns, const std::string& text);

}  // namespace tessera
