#include "measure.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <vector>

#include <tbb/task_arena.h>

#include <tessera/simd/cpu.hpp>

#include "common/json.hpp"
#include "common/program.hpp"
#include "memory.hpp"

namespace tessera::bench {
namespace {

app::Json json_of_pass(const PassStats& pass) {
    return {{"cull_ms", pass.cull_ms},
            {"raster_ms", pass.raster_ms},
            {"shade_ms", pass.shade_ms},
            {"finish_ms", pass.finish_ms},
            {"triangles_submitted", pass.primitives_submitted},
            {"triangles_rasterized", pass.primitives_rasterized},
            {"pixels_shaded", pass.pixels_shaded}};
}

template <class... Cells>
void print_row(const char* label, const Cells&... cells) {
    std::cout << "  " << std::left << std::setw(8) << label << std::right;
    ((std::cout << std::setw(12) << cells), ...) << '\n';
}

void print_pass(const char* label, const PassStats& pass) {
    print_row(label, pass.cull_ms, pass.raster_ms, pass.shade_ms, pass.finish_ms, pass.primitives_submitted,
              pass.primitives_rasterized, pass.pixels_shaded);
}

}  // namespace

Measurement measure(std::string name, Workload& work, int frames) {
    struct Timing {
        double ms;
        FrameStats stats;
    };
    Image image(work.scene.width, work.scene.height);
    work.draw_frame(0, image.view());

    std::vector<Timing> timings(frames);
    for (int frame = 0; frame < frames; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        const FrameStats stats = work.draw_frame(frame + 1, image.view());
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        timings[frame] = {taken.count(), stats};
    }
    std::ranges::sort(timings, {}, &Timing::ms);
    const Timing& median = timings[timings.size() / 2];
    const double median_ms = (median.ms + timings[(timings.size() - 1) / 2].ms) / 2;
    return {std::move(name),   frames,       median_ms,        timings.front().ms,
            timings.back().ms, median.stats, peak_megabytes(), std::move(image)};
}

void print_table(const Measurement& measurement) {
    const Measurement& m = measurement;
    std::cout << std::fixed << std::setprecision(2) << m.name << ": " << m.median_ms << " ms a frame ("
              << m.min_ms << " to " << m.max_ms << " over " << m.frames << "), " << m.last_frame.width()
              << 'x' << m.last_frame.height() << ", " << tbb::this_task_arena::max_concurrency()
              << " threads, " << instruction_set() << ", peak " << std::lround(m.peak_megabytes) << " MB\n";
    if (m.preparation_ms > 0) print_row("once", m.preparation_ms);
    print_row("", "cull ms", "raster ms", "shade ms", "finish ms", "triangles", "rasterized", "pixels");
    print_row("prepare", m.stats.prepare_ms);
    print_pass("shadows", m.stats.shadows);
    print_pass("camera", m.stats.camera);
    std::cout << std::flush;
}

void print_json(const Measurement& measurement) {
    const Measurement& m = measurement;
    app::print_line(app::json_line({
        {"scene", m.name},
        {"median_ms", m.median_ms},
        {"min_ms", m.min_ms},
        {"max_ms", m.max_ms},
        {"frames", m.frames},
        {"size", {m.last_frame.width(), m.last_frame.height()}},
        {"threads", tbb::this_task_arena::max_concurrency()},
        {"instruction_set", instruction_set()},
        {"peak_mb", m.peak_megabytes},
        {"once_ms", m.preparation_ms},
        {"prepare_ms", m.stats.prepare_ms},
        {"shadows", json_of_pass(m.stats.shadows)},
        {"camera", json_of_pass(m.stats.camera)},
    }));
}

}  // namespace tessera::bench
