#include "workload.hpp"

#include <algorithm>
#include <chrono>

namespace tessera::bench {
namespace {

/// A quick job repeats within its turn, so that it is not judged on cold caches and sleeping threads.
double time_one_turn(const std::function<void()>& job) {
    constexpr double shortest_turn_ms = 25;
    const auto start = std::chrono::steady_clock::now();
    for (int runs = 1;; ++runs) {
        job();
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() >= shortest_turn_ms) return taken.count() / runs;
    }
}

}  // namespace

Workload::Workload(Scene still) : scene(std::move(still)) {}

FrameStats Workload::draw_frame(int frame, const ImageView& image) {
    const auto start = std::chrono::steady_clock::now();
    if (animate) animate(scene, frame);
    const std::chrono::duration<double, std::milli> animating = std::chrono::steady_clock::now() - start;
    renderer.render(scene, {.color = image});
    FrameStats stats = renderer.stats();
    stats.prepare_ms += animating.count();
    return stats;
}

std::vector<double> time_in_turns(std::span<const std::function<void()>> jobs, int turns) {
    std::vector<std::vector<double>> times(jobs.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (std::size_t job = 0; job < jobs.size(); ++job) times[job].push_back(time_one_turn(jobs[job]));
    }
    std::vector<double> medians;
    for (std::vector<double>& own : times) {
        std::ranges::sort(own);
        medians.push_back(own[own.size() / 2]);
    }
    return medians;
}

}  // namespace tessera::bench
