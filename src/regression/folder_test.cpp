#include <algorithm>
#include <chrono>
#include <mutex>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/regression/folder_test.hpp>
#include <tessera/render/renderer.hpp>

#include "batch/side_by_side.hpp"
#include "regression/discovery.hpp"
#include "regression/record.hpp"

namespace tessera {
namespace {

/// A texture that is missing when the image is stored must not become the expected picture.
Scene load_without_faults(const FolderTest& test, const std::filesystem::path& file) {
    LoadOptions options{.up = test.load.up, .allowed_roots = test.load.allowed_roots};
    options.on_warning = [&](const std::string& warning) {
        if (!matches_any(test.allowed_warnings, warning)) throw Error(warning);
    };
    return load_scene(file, options);
}

void attach_pictures(TestResult& result, const Image& actual, const std::filesystem::path& stored) {
    result.actual = encode_png(actual);
    Image expected;
    try {
        expected = load_image(stored);
    } catch (const Error&) {
        return;  // The message says so already.
    }
    result.expected = encode_png(expected);
    result.difference = encode_png(difference_map(expected, actual));
}

TestResult test_scene(const FolderTest& test, const TestFiles& files, Scene scene) try {
    if (test.adjust) test.adjust(scene);
    const TestRecord stored =
        std::filesystem::exists(files.record) ? load_record(files.record) : TestRecord{};
    TestRecord current = record_of(scene);
    current.tolerance = stored.tolerance;
    if (!current.bounds && (test.load.strict || !is_scene_file(files.input)))
        throw Error("there is nothing to draw");

    const bool is_recorded = stored.camera.has_value();
    const std::string moved = is_recorded ? describe_moved_bounds(stored, current) : "";
    const std::string changes = is_recorded ? moved + describe_changed_counts(stored, current)
                                            : "nothing is recorded yet: run with --update; ";
    // From where the camera stood before, the picture shows the move as well.
    if (!moved.empty() && test.update == Update::no) scene.camera = stored.camera;

    const Image actual = render(scene);
    const Tolerance tolerance = stored.tolerance.value_or(test.tolerance);
    const StoredImageCheck check = check_stored_image(actual, files.image, tolerance);
    if (check.passed && changes.empty()) return {files.name, TestOutcome::passed, check.message};

    TestResult result{files.name, TestOutcome::failed, changes + "image: " + check.message};
    if (test.update == Update::no) {
        attach_pictures(result, actual, files.image);
        return result;
    }
    std::filesystem::create_directories(files.image.parent_path());
    if (!check.passed) save_png(actual, files.image);
    if (!changes.empty() || stored.camera != current.camera) save_record(current, files.record);
    result.outcome = TestOutcome::updated;
    if (!is_recorded) result.message = "new";
    return result;
} catch (const Error& error) {
    throw Error(files.input.string() + ": " + error.what());
}

}  // namespace

std::size_t FolderResults::count(TestOutcome outcome) const {
    return std::ranges::count(tests, outcome, &TestResult::outcome);
}

FolderResults run_folder_test(const FolderTest& test) {
    const std::vector<TestFiles> tests = find_tests(test);
    if (tests.empty()) {
        const bool is_filtered = !test.filters.empty() || !test.exclusions.empty();
        throw Error(test.folder.string() + ": found no tests: no model or scene file" +
                    (is_filtered ? " passes the filters" : " is there"));
    }

    FolderResults results{std::vector<TestResult>(tests.size()), find_orphans(test)};
    std::mutex mutex;
    run_side_by_side(tests.size(), tbb::this_task_arena::max_concurrency(), [&](std::size_t index, int) {
        TestResult& result = results.tests[index];
        const auto start = std::chrono::steady_clock::now();
        try {
            result = test_scene(test, tests[index], load_without_faults(test, tests[index].input));
        } catch (const std::exception& error) {
            result = {tests[index].name, TestOutcome::error, error.what()};
        }
        result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        const std::scoped_lock lock(mutex);
        if (test.on_result) test.on_result(result);
    });
    return results;
}

}  // namespace tessera
