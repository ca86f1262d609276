// The options of `tessera test`; docs/regression-testing.md explains them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include <tessera/error.hpp>

#include "cli/test_command.hpp"
#include "common/arguments.hpp"

namespace tessera::app {

/// `tessera compare` takes these too.
inline void add_tolerance_options(CLI::App& app, Tolerance& tolerance) {
    const auto add = [&](const char* name, std::optional<double>& limit, double high, const char* unit,
                         const char* help) {
        app.add_option_function<double>(
               name, [&limit](double value) { limit = value; }, help)
            ->transform(number_from(0, high))
            ->type_name(unit)
            ->group("Tolerances (exact by default; all that are given must hold)");
    };
    add("--min-psnr", tolerance.min_psnr, 1000, "DB", "The lowest PSNR");
    add("--max-difference", tolerance.max_difference, 255, "LEVELS",
        "The largest change in a channel, out of 255");
    add("--max-share", tolerance.max_share, 1, "SHARE", "The share of pixels that may differ, from 0 to 1");
}

/// Those that can change a picture, as opposed to how it is made or what may be read.
inline bool changes_picture(const CLI::Option& option) {
    return option.get_group() == "Scene" || option.check_lname("up");
}

/// The options of a parsed command that can change a picture, in order, as in "--size=512x512".
inline std::vector<std::string> picture_options(const CLI::App& app) {
    std::vector<std::string> words;
    std::map<const CLI::Option*, std::size_t> uses;
    for (const CLI::Option* option : app.parse_order()) {
        if (!changes_picture(*option)) continue;
        const bool is_flag = option->get_expected_max() == 0;
        words.push_back(option->get_name() + (is_flag ? "" : "=" + option->results().at(uses[option]++)));
    }
    return words;
}

/// Reads those words back, on top of `options`. It takes no other option, since a record is not trusted.
inline void parse_picture_options(const std::vector<std::string>& words, SceneOptions& options) try {
    CLI::App app;
    app.set_help_flag();
    add_scene_options(app, options);
    for (CLI::Option* option : app.get_options()) {
        if (!changes_picture(*option)) app.remove_option(option);
    }
    app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first.
} catch (const CLI::ParseError& error) {
    throw Error(std::string("options: ") + error.what());
}

inline CLI::App* add_command(CLI::App& tool, TestCommand& command, SceneOptions& options) {
    CLI::App* app =
        tool.add_subcommand("test", "Render each model and scene under a folder against its stored image");
    FolderTest& test = command.test;
    const auto into = [](std::filesystem::path& path) {
        return [&path](const std::string& text) { path = text; };
    };
    const auto onto = [](std::vector<std::string>& list) {
        return [&list](const std::string& text) { list.push_back(text); };
    };
    app->add_option_function<std::string>("DIR", into(test.folder), "The folder")->required()->type_name("");
    app->add_flag_callback(
        "--update", [&test] { test.update = Update::yes; }, "Store what is new or has changed");
    app->add_option_function<std::string>("--expected", into(test.expected_folder),
                                          "Keep the stored files here")
        ->type_name("DIR");
    add_repeatable(*app, "--filter", onto(test.filters), "Run only tests whose path holds this")
        ->type_name("PATTERN");
    add_repeatable(*app, "--exclude", onto(test.exclusions), "Skip tests whose path holds this")
        ->type_name("PATTERN");
    add_repeatable(*app, "--allow-warning", onto(test.allowed_warnings),
                   "Do not fail for warnings that hold this")
        ->type_name("PATTERN");
    app->add_option("--junit", command.junit_file, "Write JUnit XML")->type_name("FILE");
    app->add_option("--html", command.html_file, "Write a page with the pictures of each failure")
        ->type_name("FILE");
    add_tolerance_options(*app, test.tolerance);
    add_scene_options(*app, options);

    app->callback([app, &test] { test.options = picture_options(*app); });
    test.use_options = [](FolderTest& copy) {
        SceneOptions recorded;
        recorded.load = copy.load;
        parse_picture_options(copy.options, recorded);
        copy.load = recorded.load;
        copy.adjust = std::bind_front(&SceneOptions::apply_to, recorded.prepared());
    };
    return app;
}

}  // namespace tessera::app
