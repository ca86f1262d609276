// tessera-cli-bench: writes the suite's scenes as files,
// and times `tessera render` on them beside the library.
#include <algorithm>
#include <cstdio>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tessera/error.hpp>
#include <tessera/image/compare.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>

#include "bench/suite.hpp"
#include "common/program.hpp"
#include "scene_files.hpp"

namespace tessera::bench {
namespace {

void run_to_end(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    pid_t process = 0;
    int status = 0;
    if (posix_spawn(&process, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
        waitpid(process, &status, 0) != process || status != 0) {
        throw Error(words[0] + " failed");
    }
}

/// Returns whether the command drew the library's picture, but for rounding in the files.
bool time_scene(const Scene& generated, const std::filesystem::path& file) {
    save_with_assets(generated, file);
    const std::filesystem::path png = std::filesystem::path(file).replace_extension(".png");
    const Scene loaded = load_scene(file);
    Renderer for_generated, for_loaded;
    Image picture = for_loaded.render(loaded), expected = for_generated.render(generated);
    const std::array<std::function<void()>, 6> jobs{
        [&] { for_generated.render(generated, {expected.view()}); },
        [&] { for_loaded.render(loaded, {picture.view()}); },
        [&] { load_scene(file); },
        [&] { picture = render(loaded); },
        [&] { encode_png(picture); },
        [&] {
            run_to_end({TESSERA_PROGRAM, "render", file, "-o", png});
        },
    };
    const std::vector<double> ms = time_in_turns(jobs, 3);
    const double psnr = compare_images(expected, load_image(png)).psnr;
    std::printf("%-20s", file.stem().c_str());
    for (const double each : ms) std::printf("%12.1f", each);
    std::printf("%12.1f%8.0f\n", ms[5] - ms[2] - ms[3] - ms[4], psnr);
    return psnr > 50;
}

int time_scenes(const std::filesystem::path& folder, const std::vector<std::string_view>& names) {
    const std::vector<SuiteEntry> entries = suite();
    for (const std::string_view name : names) {
        if (std::ranges::count(entries, name, &SuiteEntry::name) == 0)
            throw Error(std::string(name) + ": the suite has no such scene");
    }
    std::printf("%-20s%12s%12s%12s%12s%12s%12s%12s%8s\n", "ms", "frame", "from files", "load", "first frame",
                "PNG", "command", "the rest", "dB");
    bool all_match = true;
    for (const SuiteEntry& entry : entries) {
        if (!names.empty() && std::ranges::count(names, entry.name) == 0) continue;
        const Workload work = entry.make();
        const std::string name(entry.name);
        if (work.animate || !work.own_glsl.empty()) {
            std::printf("%-20sis code, which a file cannot hold\n", name.c_str());
        } else {
            all_match &= time_scene(work.scene, folder / (name + ".json"));
        }
    }
    return all_match ? app::exit_done : app::exit_images_differ;
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    return tessera::app::run_program([&] {
        if (argc < 2 || argv[1][0] == '-') throw tessera::Error("usage: tessera-cli-bench FOLDER [SCENE...]");
        return tessera::bench::time_scenes(argv[1], {argv + 2, argv + argc});
    });
}
