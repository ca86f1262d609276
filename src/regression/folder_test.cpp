#include <algorithm>
#include <chrono>
#include <mutex>

#include <tessera/error.hpp>
#include <tessera/regression/folder_test.hpp>

#include "batch/side_by_side.hpp"
#include "regression/input_test.hpp"

namespace tessera {
namespace {

TestResult outcome_of(const FolderTest& test, const TestBoundary& boundary, const TestFiles& files) try {
    return test_input(test, boundary, files);
} catch (const std::bad_alloc&) {
    return {files.name, TestOutcome::error, files.input.string() + ": not enough memory"};
} catch (const std::exception& error) {
    return {files.name, TestOutcome::error, error.what()};
}

}  // namespace

std::size_t FolderResults::count(TestOutcome outcome) const {
    return std::ranges::count(tests, outcome, &TestResult::outcome) +
           std::ranges::count(not_run, outcome, &TestResult::outcome);
}

FolderResults run_folder_test(const FolderTest& test) {
    const TestBoundary boundary(test);
    const FolderListing listing = find_tests(test, boundary);
    if (test.on_not_run) std::ranges::for_each(listing.not_run, std::cref(test.on_not_run));
    const std::vector<TestFiles>& tests = listing.tests;
    if (tests.empty()) {
        const bool is_filtered = !test.filters.empty() || !test.exclusions.empty();
        throw Error(ErrorKind::bad_file, test.folder.string() + ": found no tests: no model or scene file" +
                                             (is_filtered ? " passes the filters" : " is there"));
    }

    FolderResults results{std::vector<TestResult>(tests.size()), listing.orphans, listing.not_run};
    std::mutex mutex;
    run_side_by_side(tests.size(), thread_count(), [&](std::size_t index, int) {
        TestResult& result = results.tests[index];
        const auto start = std::chrono::steady_clock::now();
        result = outcome_of(test, boundary, tests[index]);
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        const std::scoped_lock lock(mutex);
        if (test.on_result) test.on_result(result);
    });
    return results;
}

}  // namespace tessera
