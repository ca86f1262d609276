#include "cli/test_command.hpp"

#include <functional>

#include "common/outputs.hpp"
#include "common/program.hpp"

namespace tessera::app {

int TestCommand::run(const SceneOptions& options) {
    check_output(junit_file, ".xml");
    check_output(html_file, ".html");

    test.load = options.load;
    test.adjust = std::bind_front(&SceneOptions::apply_to, options.prepared());
    test.on_result = [](const TestResult& result) {
        if (result.outcome == TestOutcome::error) {
            print_line("error " + result.name);
            print_error(result.message);
        } else {
            print_line(std::string(name_of(result.outcome)) + " " + result.name + ": " + result.message);
        }
    };
    const FolderResults results = run_folder_test(test);

    for (const std::filesystem::path& orphan : results.orphans) print_line("orphan " + orphan.string());
    print_line(results.describe());
    if (!junit_file.empty()) write_text_file(junit_file, junit_report(results));
    if (!html_file.empty()) write_text_file(html_file, html_report(results));
    if (results.count(TestOutcome::error) > 0 || (options.load.strict && !results.orphans.empty()))
        return exit_bad_input;
    return results.count(TestOutcome::failed) > 0 ? exit_images_differ : exit_done;
}

}  // namespace tessera::app
