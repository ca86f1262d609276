// tessera-soak [RENDERS]: very many small renders in one process, to show that nothing drifts or leaks.
#include <iostream>
#include <string>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/image_file.hpp>

#include "../bench/memory.hpp"
#include "common/program.hpp"

namespace tessera::bench {
namespace {

constexpr std::size_t rounds = 10;
/// Memory is judged only over runs long enough for the allocator to settle.
constexpr std::size_t renders_to_judge_memory = 20000;
constexpr double max_growth_megabytes = 2;

Scene soak_scene() {
    Scene scene{.width = 64, .height = 64};
    scene.lights = {{.direction = {-1, -2, -1}, .shadow = ShadowSettings{.size = 64}}};
    scene.objects = {
        {.model = make_model(Mesh(make_plane(3)))},
        {.model = make_model(Mesh(make_torus(1, 0.35f, 16))),
         .transform = make_transform({0, 0.8f, 0}, {30, 0, 0})},
    };
    return scene;
}

int soak(std::size_t renders) {
    const std::size_t frames = renders / rounds;
    if (frames < 2) throw Error("give at least " + std::to_string(2 * rounds) + " renders");
    const Scene scene = soak_scene();
    const FrameSetup orbit = play({.turntable = frames - 1}, scene);
    // The view, the size and the samples keep changing, and each round ends where it began.
    const FrameSetup setup = [&](std::size_t index, Scene& posed) {
        const std::size_t step = index % (frames - 1);
        orbit(step, posed);
        posed.width += int(step % 7);
        posed.samples = step % 3 == 1 ? 1 : 4;
    };
    const FrameOptions options{
        .outputs = {{Output::color, PixelFormat::srgb8}, {Output::depth, PixelFormat::r32f}}};

    std::vector<std::byte> first;
    std::vector<std::byte> last;
    double settled_megabytes = 0;
    for (std::size_t round = 0; round < rounds; ++round) {
        const auto sink = [&](Frame& frame) {
            std::vector<std::byte> png = encode_png(frame[Output::color]);
            if (round == 0 && frame.index == 0) first = png;
            if (frame.index == frames - 1) last = std::move(png);
        };
        render_frames(scene, frames, setup, sink, options);
        std::cout << (round + 1) * frames << " renders: peak " << peak_megabytes() << " MB\n" << std::flush;
        if (round == 1) settled_megabytes = peak_megabytes();
    }

    const double growth = peak_megabytes() - settled_megabytes;
    std::cout << "the last image " << (first == last ? "equals" : "differs from")
              << " the first; the peak grew by " << growth << " MB after the second round\n";
    return first == last && (renders < renders_to_judge_memory || growth <= max_growth_megabytes) ? 0 : 1;
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    return tessera::app::run_program(
        [&] { return tessera::bench::soak(argc > 1 ? std::stoul(argv[1]) : 200000); });
}
