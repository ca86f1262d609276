#include "cli/test_command.hpp"

#include <functional>

#include "common/outputs.hpp"
#include "common/program.hpp"

namespace tessera::app {

namespace {

void print_result(const TestResult& result) {
    if (result.outcome == TestOutcome::error) {
        print_line("error " + result.name);
        print_error(result.message);
    } else if (result.outcome != TestOutcome::filtered_out) {
        print_line(std::string(name_of(result.outcome)) + " " + result.name + ": " + result.message);
    }
}

}  // namespace

int TestCommand::run(const SceneOptions& options) {
    check_report_path(test, junit_file);
    check_report_path(test, html_file);
    check_output(junit_file, ".xml");
    check_output(html_file, ".html");

    FolderResults results;
    test.load = options.load;
    test.adjust = std::bind_front(&SceneOptions::apply_to, options.prepared());
    test.on_result = print_result;
    test.on_not_run = [&](const TestResult& result) {
        print_result(result);
        results.not_run.push_back(result);
    };
    try {
        results = run_folder_test(test);
    } catch (const Error& error) {
        // The reports are still written, or CI would show those of an earlier run.
        print_error(error.what());
        results.tests.push_back({test.folder.string(), TestOutcome::error, error.what()});
    }

    for (const std::filesystem::path& orphan : results.orphans) print_line("orphan " + orphan.string());
    print_line(results.describe());
    if (!junit_file.empty()) write_text_file(junit_file, junit_report(results));
    if (!html_file.empty()) write_text_file(html_file, html_report(results));
    if (results.count(TestOutcome::error) > 0) return exit_bad_input;
    return results.count(TestOutcome::failed) > 0 ? exit_images_differ : exit_done;
}

}  // namespace tessera::app
