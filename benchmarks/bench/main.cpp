// tessera-bench: times the frames of one scene file, or of the built-in suite.
#include <chrono>
#include <cmath>
#include <iostream>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/write_file.hpp>

#include "common/arguments.hpp"
#include "common/outputs.hpp"
#include "measure.hpp"
#include "memory.hpp"
#include "suite.hpp"

namespace tessera::bench {
namespace {

struct BenchOptions {
    app::SceneOptions scene;
    std::string input;
    int frames = 20;
    std::vector<std::string> filters;
    bool list = false;
    bool json = false;
    std::string picture;
};

/// Returns the median frame time.
double run_scene(const BenchOptions& options, const std::string& name, Workload work,
                 double preparation_ms = 0) {
    Measurement measurement = measure(name, work, options.frames);
    measurement.preparation_ms = preparation_ms;
    (options.json ? print_json : print_table)(measurement);
    if (!options.picture.empty()) save_png(measurement.last_frame, options.picture);
    return measurement.median_ms;
}

double time_once(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void run_suite(const BenchOptions& options) {
    std::vector<SuiteEntry> chosen;
    std::ranges::copy_if(whole_suite(), std::back_inserter(chosen), [&](const SuiteEntry& entry) {
        const auto is_in_name = [&](const std::string& text) {
            return entry.name.find(text) != std::string::npos;
        };
        return options.filters.empty() || std::ranges::any_of(options.filters, is_in_name);
    });
    if (chosen.empty()) throw Error("no scene of the suite passes the filters; see --list");
    if (options.list) {
        for (const SuiteEntry& entry : chosen) app::print_line(entry.name);
        return;
    }

    double log_sum = 0;
    for (const SuiteEntry& entry : chosen) {
        forget_peak_memory();
        Workload work = entry.make();
        const double preparation_ms =
            entry.preparation != nullptr ? time_once(entry.preparation(work.scene)) : 0;
        options.scene.apply_to(work.scene);
        log_sum += std::log(run_scene(options, std::string(entry.name), std::move(work), preparation_ms));
    }
    if (chosen.size() == 1) return;
    const double mean_ms = std::exp(log_sum / double(chosen.size()));
    if (options.json) {
        std::cout << R"({"scene":"geometric mean","median_ms":)" << mean_ms << "}\n";
    } else {
        std::cout << "geometric mean: " << mean_ms << " ms a frame\n";
    }
}

int run_bench(int argc, char** argv) {
    BenchOptions options;
    options.scene.load.images =
        ImageDecoding::at_once;  // A timed frame starts from a scene that is all loaded.
    CLI::App tool("Times Tessera's frames, stage by stage.", "tessera-bench");
    auto* input =
        tool.add_option("SCENE", options.input, "A model or scene file; without one, the built-in suite");
    input->type_name("");
    tool.add_option("--frames", options.frames, "Frames to time; 20 by default")
        ->transform(app::number_from(1, 1e6))
        ->type_name("N");
    tool.add_flag("--json", options.json, "Print one JSON object for each scene");
    tool.add_option("-o,--output", options.picture, "Save the last frame")->type_name("FILE.png");
    const auto add_filter = [&](const std::string& text) { options.filters.push_back(text); };
    app::add_repeatable(tool, "--filter", add_filter, "Run the suite's scenes whose name holds this")
        ->excludes(input)
        ->type_name("TEXT");
    tool.add_flag("--list", options.list, "Name the suite's scenes")->excludes(input);
    app::add_scene_options(tool, options.scene);
    if (const std::optional<int> status = app::parse_arguments(tool, argc, argv)) return *status;
    app::check_output(options.picture, ".png");
    options.scene.load.on_file = [&](const std::filesystem::path& file) {
        app::check_differs(options.picture, file);
    };

    return app::with_threads(options.scene.threads, [&] {
        if (*input) {
            run_scene(options, options.input, options.scene.load_scene(options.input));
        } else {
            run_suite(options);
        }
        return app::exit_done;
    });
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    return tessera::app::run_program([&] { return tessera::bench::run_bench(argc, argv); });
}
