#include "race.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/image/compare.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/simd/cpu.hpp>

#include "bench/suite.hpp"
#include "common/scene_options.hpp"
#include "gl_renderer.hpp"
#include "gl_technique.hpp"

namespace tessera::bench {
namespace {

Workload workload_named(const std::string& name) {
    for (const SuiteEntry& entry : suite()) {
        if (entry.name == name) return entry.make();
    }
    app::SceneOptions options;
    options.load.images = ImageDecoding::at_once;
    return options.load_scene(name);
}

/// Returns the PSNR between the two pictures, and saves them if that was asked for.
double compare_pictures(const std::string& name, const Image& theirs, const Image& ours,
                        const RaceOptions& options) {
    if (!options.pictures.empty()) {
        save_png(theirs, options.pictures / (name + "-llvmpipe.png"));
        save_png(ours, options.pictures / (name + "-tessera.png"));
    }
    return compare_images(theirs, ours).psnr;
}

void print_row(const std::string& name, double their_ms, double our_ms, double psnr, bool prepass) {
    std::printf("%-20s%12.2f%12.2f%8.2f%9.1f%9s\n", name.c_str(), their_ms, our_ms, their_ms / our_ms, psnr,
                prepass ? "yes" : "no");
    std::fflush(stdout);
}

/// At 1920 x 1080, with one sample and with four.
void race_technique(const std::string& name, const RaceOptions& options) {
    const Technique technique = make_technique(name);
    for (const int samples : {1, 4}) {
        Image ours(1920, 1080);
        const gl::Context context;
        const gl::GlTechnique peer(technique, ours.width(), ours.height(), samples);
        const std::array<std::function<void()>, 2> jobs{[&] { peer.draw_frame(); },
                                                        [&] { technique.draw_frame(ours.view(), samples); }};
        for (const auto& job : jobs) job();
        const std::string row = samples == 1 ? name : name + "-4x";
        const double psnr = compare_pictures(row, peer.picture(), ours, options);
        const std::vector<double> ms = time_in_turns(jobs, options.turns);
        print_row(row, ms[0], ms[1], psnr, false);
    }
}

/// Returns llvmpipe's time over Tessera's, unless the comparison cannot draw the scene.
std::optional<double> race_scene(const std::string& name, Workload work, const RaceOptions& options) {
    Image ours(work.scene.width, work.scene.height);
    work.draw_frame(0, ours.view());
    const gl::Context context;
    std::optional<gl::GlRenderer> peer;
    try {
        peer.emplace(work);
    } catch (const Error& error) {
        std::printf("%-20s not drawn in OpenGL: %s\n", name.c_str(), error.what());
        return std::nullopt;
    }

    const auto their_frame = [&](bool prepass) -> std::function<void()> {
        return [&, prepass] { peer->draw_frame(prepass, work.animate ? &work.scene : nullptr); };
    };
    int frame = 0;
    const std::array<std::function<void()>, 3> jobs{their_frame(false), their_frame(true),
                                                    [&] { work.draw_frame(++frame, ours.view()); }};
    jobs[1]();  // The first frames compile the shaders.
    jobs[0]();
    const double psnr = compare_pictures(name, peer->picture(), ours, options);

    const std::vector<double> ms = time_in_turns(jobs, options.turns);
    const double their_ms = std::min(ms[0], ms[1]);
    print_row(name, their_ms, ms[2], psnr, ms[1] < ms[0]);
    return their_ms / ms[2];
}

}  // namespace

void race(const RaceOptions& options) {
    std::vector<std::string> scenes = options.scenes;
    if (scenes.empty()) {
        for (const SuiteEntry& entry : suite()) scenes.emplace_back(entry.name);
        scenes.insert(scenes.end(), technique_names.begin(), technique_names.end());
    }
    std::printf("%s\n", gl::Context().driver().c_str());
    std::printf("Tessera with %s on %d threads\n", std::string(instruction_set()).c_str(),
                tbb::this_task_arena::max_concurrency());
    std::printf("%-20s%12s%12s%8s%9s%9s\n", "scene", "llvmpipe ms", "Tessera ms", "ratio", "PSNR dB",
                "prepass");

    double log_sum = 0;
    int count = 0;
    for (const std::string& scene : scenes) {
        if (std::ranges::count(technique_names, scene) > 0) {
            race_technique(scene, options);
        } else if (const auto ratio =
                       race_scene(std::filesystem::path(scene).stem(), workload_named(scene), options)) {
            log_sum += std::log(*ratio);
            ++count;
        }
    }
    if (count > 1) std::printf("geometric mean of %d scenes: %.2f\n", count, std::exp(log_sum / count));
}

}  // namespace tessera::bench
