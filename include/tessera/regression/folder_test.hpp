// Rendering every model and scene file under a folder against stored images: all that `tessera test` does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <tessera/io/load_options.hpp>
#include <tessera/regression/stored_image.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class TestOutcome : std::uint8_t {
    passed,
    updated,
    failed,   ///< A picture or a recorded fact changed, or nothing is stored yet.
    error,    ///< It could not be loaded, or loaded only with a warning.
    skipped,  ///< It is in a format that is not read, is a link to a folder, or was deleted.
    filtered_out,
};

[[nodiscard]] std::string_view name_of(TestOutcome outcome);

struct TestResult {
    /// The input's path within the folder.
    std::string name;
    TestOutcome outcome = TestOutcome::passed;
    std::string message;
    double seconds = 0;
    /// PNG files, for a failure; each is empty if there is no such picture.
    std::vector<std::byte> expected, actual, difference;
};

/// The test of `a/b.obj` is stored as `a/b.obj.expected.png` and `a/b.obj.expected.json`. A model's
/// sides and clips are in `a/b.obj.views.expected.png`.
struct FolderTest {
    std::filesystem::path folder;
    /// The root of the stored files; by default they lie beside their inputs.
    std::filesystem::path expected_folder;
    /// Shell patterns for some part of a test's name. A test runs if it matches no exclusion and, where there
    /// are filters, one of them.
    std::vector<std::string> filters, exclusions;
    /// For tests whose record gives none.
    Tolerance tolerance;
    Update update = Update::no;

    /// The callbacks are not used. `strict` makes errors of a deleted input and of a scene file with nothing
    /// to draw. `allowed_roots` also serve the scene files and the links in the folder.
    LoadOptions load;
    /// A warning is an error unless it matches one of these patterns.
    std::vector<std::string> allowed_warnings;
    /// Changes each scene once it is loaded. Several threads may call it at once.
    std::function<void(Scene& scene)> adjust;
    /// Called as each test ends, one at a time, from any thread.
    std::function<void(const TestResult& result)> on_result;
    /// Called before the tests for each of FolderResults::not_run.
    std::function<void(const TestResult& result)> on_not_run;

    /// The options that `adjust` and `load` stand for, in the caller's own words. Baselines record them.
    std::vector<std::string> options;
    /// If there are no `options`, a test is run with those of its baseline. This gets a copy of the struct
    /// that holds them, and sets `adjust` and `load` to suit. They come from the folder and are not trusted:
    /// read any file that they name through `load`, whose `on_file` refuses one that is out of bounds.
    std::function<void(FolderTest& copy)> use_options;
};

struct FolderResults {
    /// In the order of their names.
    std::vector<TestResult> tests;
    /// Stored files whose input is gone.
    std::vector<std::filesystem::path> orphans;
    /// Inputs that were skipped, filtered out or deleted, with the reason.
    std::vector<TestResult> not_run;

    [[nodiscard]] std::size_t count(TestOutcome outcome) const;
    /// The counts, in one line for a person.
    [[nodiscard]] std::string describe() const;
};

/// Runs the tests side by side in the caller's TBB arena. Throws Error if there are none.
FolderResults run_folder_test(const FolderTest& test);

/// Throws Error if writing a report to this path would follow a link that lies in the test's folders.
void check_report_path(const FolderTest& test, const std::filesystem::path& file);

/// JUnit XML, which CI systems display.
std::string junit_report(const FolderResults& results);
/// One page, with no outside files, that shows each failure's pictures.
std::string html_report(const FolderResults& results);

}  // namespace tessera
#pragma GCC visibility pop
