// Finding the tests under a folder, and their stored files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <tessera/regression/folder_test.hpp>

#include "regression/boundary.hpp"

namespace tessera {

struct TestFiles {
    std::string name;
    std::filesystem::path input, image, views, record;
};

/// Each list is in the order of its names.
struct FolderListing {
    std::vector<TestFiles> tests;
    /// As in FolderResults.
    std::vector<TestResult> not_run;
    std::vector<std::filesystem::path> orphans;
};

FolderListing find_tests(const FolderTest& test, const TestBoundary& boundary);

/// Whether one of the shell patterns matches some part of the text.
bool matches_any(const std::vector<std::string>& patterns, const std::string& text);

}  // namespace tessera
