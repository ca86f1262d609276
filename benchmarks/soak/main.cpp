// tessera-soak [RENDERS [LEAK]]: very many small renders in one process, to show that nothing drifts or
// leaks. With LEAK, it loses that many bytes in each render itself, to show that it would notice.
#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <iostream>
#include <limits>
#include <list>
#include <mutex>
#include <string>

#include <malloc.h>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/image_file.hpp>

#include "../bench/memory.hpp"
#include "common/program.hpp"

// Null unless a sanitizer has replaced the allocator.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the name is theirs
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace tessera::bench {
namespace {

constexpr std::size_t rounds = 10;
/// Working memory grows to suit the largest frame during the first rounds.
constexpr std::size_t settled_round = 3;
/// The allocator counts the blocks in its threads' caches as in use, so the heap is never exactly level.
constexpr double max_heap_growth_megabytes = 0.1;
/// This also sees mapped memory and fragmentation. A sanitizer holds on to freed memory, and so is exempt.
constexpr double max_peak_growth_megabytes = 2;
/// With more, some would first grow their working memory late in a short run.
constexpr int soak_threads = 2;

bool is_sanitized() { return &__sanitizer_get_current_allocated_bytes != nullptr; }

/// What is allocated and not yet freed. Unlike the peak, it shows a small leak in a short run.
double heap_megabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return double(is_sanitized() ? __sanitizer_get_current_allocated_bytes() : heap.uordblks + heap.hblkhd) /
           1e6;
}

struct Round {
    /// The least at the end of any of its frames, which leaves out what is only in use for a moment.
    double heap_megabytes = std::numeric_limits<double>::infinity();
    double peak_megabytes = 0;
};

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

int soak(std::size_t renders, std::size_t leak_bytes) {
    const std::size_t frames = renders / rounds;
    if (frames < 2) throw Error("give at least " + std::to_string(2 * rounds) + " renders");
    const Scene scene = soak_scene();
    const FrameSetup orbit = play({.turntable = frames - 1}, scene);
    // The view, the size and the samples keep changing, and each round ends where it began.
    const FrameSetup setup = [&](std::size_t index, Scene& posed) {
        const std::size_t step = index % frames % (frames - 1);
        orbit(step, posed);
        posed.width += int(step % 7);
        posed.samples = step % 3 == 1 ? 1 : 4;
    };
    const FrameOptions options{
        .outputs = {{Output::color, PixelFormat::srgb8}, {Output::depth, PixelFormat::r32f}}};

    std::vector<std::byte> first;
    std::vector<std::byte> last;
    std::array<Round, rounds> measured;
    std::list<std::string> leaked;
    std::mutex mutex;
    std::condition_variable frame_done;
    std::size_t frames_done = 0;
    const auto sink = [&](Frame& frame) {
        std::vector<std::byte> png = encode_png(frame[Output::color]);
        std::unique_lock lock(mutex);
        if (frame.index == 0) first = png;
        // On a busy machine the second thread may start late, and its working memory would look like a leak.
        frame_done.notify_all();
        if (frames_done++ == 0)
            frame_done.wait_for(lock, std::chrono::seconds(2), [&] { return frames_done > 1; });
        if (frame.index == rounds * frames - 1) last = std::move(png);
        if (leak_bytes > 0) leaked.emplace_back(leak_bytes, 'x');
        Round& round = measured[frame.index / frames];
        round.heap_megabytes = std::min(round.heap_megabytes, heap_megabytes());
        if ((frame.index + 1) % frames != 0) return;
        round.peak_megabytes = peak_megabytes();
        std::cout << frame.index + 1 << " renders: heap " << round.heap_megabytes << " MB, peak "
                  << round.peak_megabytes << " MB\n"
                  << std::flush;
    };
    // One call, so that the same renderers draw every frame, and what they hoard counts too.
    render_frames(scene, rounds * frames, setup, sink, options);

    const double heap_growth = measured.back().heap_megabytes - measured[settled_round].heap_megabytes;
    const double peak_growth = measured.back().peak_megabytes - measured[settled_round].peak_megabytes;
    const bool is_flat = heap_growth <= max_heap_growth_megabytes &&
                         (is_sanitized() || peak_growth <= max_peak_growth_megabytes);
    std::cout << "the last image " << (first == last ? "equals" : "differs from") << " the first\n"
              << (is_flat ? "memory is flat" : "memory leaks") << ": the heap grew by " << heap_growth
              << " MB, and the peak by " << peak_growth << " MB\n";
    return first == last && is_flat ? 0 : 1;
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    using namespace tessera;
    return app::run_program([&] {
        const std::size_t renders = argc > 1 ? std::stoul(argv[1]) : 200000;
        const std::size_t leak_bytes = argc > 2 ? std::stoul(argv[2]) : 0;
        return app::with_threads(bench::soak_threads, [&] { return bench::soak(renders, leak_bytes); });
    });
}
