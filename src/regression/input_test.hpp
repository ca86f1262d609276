#pragma once

#include <tessera/regression/folder_test.hpp>

#include "regression/boundary.hpp"
#include "regression/discovery.hpp"

namespace tessera {

/// Checks one model or scene file against its stored files, and updates them if the test says so.
/// Throws for an outcome of TestOutcome::error.
TestResult test_input(const FolderTest& test, const TestBoundary& boundary, const TestFiles& files);

}  // namespace tessera
