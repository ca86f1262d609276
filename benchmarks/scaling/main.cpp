// tessera-scaling [PART...]: how time and memory grow with the work, and how the work spreads over threads.
#include <algorithm>
#include <cstdio>
#include <string>

#include <malloc.h>
#include <tbb/task_arena.h>

#include <tessera/error.hpp>

#include "bench/memory.hpp"
#include "bench/suite.hpp"
#include "common/program.hpp"
#include "probes.hpp"
#include "scenes.hpp"

namespace tessera::bench {
namespace {

constexpr int turns = 5;

/// Draws the next frame each time it is called. The first two, which allocate the buffers, are already drawn.
std::function<void()> frame_job(Workload work) {
    Image image(work.scene.width, work.scene.height);
    std::function<void()> job = [kept = std::make_shared<Workload>(std::move(work)), image = std::move(image),
                                 frame = 0]() mutable { kept->draw_frame(frame++, image.view()); };
    job();
    job();
    return job;
}

struct WeighedJob {
    std::function<void()> job;
    /// How far making and drawing the scene raised the process's memory.
    double peak_megabytes;
};

WeighedJob weigh(Scene (*make)(int), int count) {
    malloc_trim(0);
    forget_peak_memory();
    const double before = peak_megabytes();
    return {frame_job(make(count)), peak_megabytes() - before};
}

void report_tenfold(const char* what, Scene (*make)(int), int count) {
    WeighedJob small = weigh(make, count);
    WeighedJob large = weigh(make, 10 * count);
    const std::vector<double> ms =
        time_in_turns(std::array{std::move(small.job), std::move(large.job)}, turns);
    std::printf("%-12s%10d%10.1f%10.1f%8.1f%10.0f%10.0f%8.1f\n", what, count, ms[0], ms[1], ms[1] / ms[0],
                small.peak_megabytes, large.peak_megabytes, large.peak_megabytes / small.peak_megabytes);
}

void report_growth() {
    std::printf("%-12s%10s%10s%10s%8s%10s%10s%8s\n", "ten times", "from", "ms", "then", "factor", "MB",
                "then", "factor");
    report_tenfold("triangles", with_triangles, 400'000);
    report_tenfold("instances", with_instances, 50'000);
    report_tenfold("lights", with_lights, 10);
    report_tenfold("pixels", with_pixels, 1920 * 1080);
}

void report_hidden() {
    const Scene rings = field_of_rings(32);
    Scene empty = rings;
    empty.objects.clear();
    const std::vector<double> ms =
        time_in_turns(std::array{frame_job(rings), frame_job(empty), frame_job(behind_wall(rings)),
                                 frame_job(behind_wall(empty))},
                      turns);
    std::printf("10 million triangles in view: %.1f ms, against %.1f without them\n", ms[0], ms[1]);
    std::printf("behind a wall: %.1f ms, against %.1f for the wall alone\n", ms[2], ms[3]);
    std::printf("hidden, they cost %.1f%% as much\n", 100 * (ms[2] - ms[3]) / (ms[0] - ms[1]));
}

void report_huge() {
    const std::array job{weigh(field_of_rings, 100).job};
    const double ms = time_in_turns(job, 1)[0];
    std::printf("100 million instanced triangles: %.0f ms, and the process peaks at %.0f MB\n", ms,
                peak_megabytes());
}

void report_serial() {
    std::printf("%-30s%10s%14s\n", "scene", "serial %", "allocations");
    for (const SuiteEntry& entry : whole_suite()) {
        Workload work = entry.make();
        if (entry.preparation != nullptr) entry.preparation(work.scene)();
        const std::function<void()> job = frame_job(std::move(work));
        const std::size_t allocations = count_allocations(job);
        std::printf("%-30s%10.1f%14zu\n", std::string(entry.name).c_str(), 100 * sample_serial_share(job),
                    allocations);
    }
}

void report_threads() {
    const int cores = tbb::this_task_arena::max_concurrency();
    std::vector<int> counts;
    for (int count = 1; count < cores; count *= 2) counts.push_back(count);
    counts.push_back(cores);

    std::printf("%-20s%12s", "speed-up by threads", "ms on one");
    for (const int count : counts) std::printf("%7d", count);
    for (const SuiteEntry& entry : suite()) {
        const std::function<void()> job = frame_job(entry.make());
        std::vector<std::function<void()>> jobs;
        jobs.reserve(counts.size());
        for (const int count : counts)
            jobs.emplace_back(
                [&job, arena = std::make_shared<tbb::task_arena>(count)] { arena->execute(job); });
        const std::vector<double> ms = time_in_turns(jobs, turns);
        std::printf("\n%-20s%12.2f", std::string(entry.name).c_str(), ms[0]);
        for (const double time : ms) std::printf("%7.2f", ms[0] / time);
    }
    std::printf("\n");
}

struct Report {
    std::string_view name;
    void (*print)();
};

constexpr auto reports = std::to_array<Report>({{"huge", report_huge},
                                                {"growth", report_growth},
                                                {"hidden", report_hidden},
                                                {"serial", report_serial},
                                                {"threads", report_threads}});

int run_scaling(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (std::ranges::count(reports, name, &Report::name) == 0)
            throw Error("expected huge, growth, hidden, serial or threads, found " + name);
    }
    for (const Report& report : reports) {
        if (!names.empty() && std::ranges::count(names, report.name) == 0) continue;
        report.print();
        std::printf("\n");
        std::fflush(stdout);
    }
    return app::exit_done;
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    return tessera::app::run_program([&] { return tessera::bench::run_scaling({argv + 1, argv + argc}); });
}
