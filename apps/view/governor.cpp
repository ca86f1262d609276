#include "view/governor.hpp"

#include <algorithm>
#include <cmath>

namespace tessera::view {
namespace {

/// Roughly, against one sample.
double cost_of_samples(int samples) { return samples == 1 ? 1 : samples == 4 ? 1.7 : 2.4; }

}  // namespace

void Governor::record(const Picture& picture) {
    const FrameStats& stats = picture.stats;
    const double area = picture.quality.scale * picture.quality.scale;
    // At full size, about half of rasterizing is work that does not shrink with the picture.
    const double geometry = stats.prepare_ms + stats.shadows.total_ms() + stats.camera.cull_ms +
                            stats.camera.raster_ms / (1 + area);
    const double pixels =
        std::max(picture.total_ms - geometry, 0.0) / (area * cost_of_samples(picture.samples));
    // Quick to believe good news, and slower for bad, which is often one interrupted frame.
    const auto learn = [](double& estimate, double seen) {
        estimate = std::lerp(estimate, seen, estimate == 0 ? 1 : seen < estimate ? 0.6 : 0.3);
    };
    learn(geometry_ms_, geometry);
    learn(pixels_ms_, pixels);
}

Quality Governor::choose(int samples) {
    if (pixels_ms_ == 0) return last_;
    constexpr double frame_ms = 31;
    // Where geometry alone is too slow, a coarser picture would gain little.
    const double allowed = std::max(frame_ms - geometry_ms_, geometry_ms_ / 3);
    const auto cost = [&](const Quality& quality) {
        return pixels_ms_ * quality.scale * quality.scale *
               cost_of_samples(quality.multisampled ? samples : 1);
    };
    constexpr std::array<Quality, 7> steps{{{1, true},
                                            {1, false},
                                            {0.85f, false},
                                            {0.7f, false},
                                            {0.5f, false},
                                            {0.35f, false},
                                            {0.25f, false}}};
    for (const Quality& step : steps) {
        // A step up needs room to spare, or the picture would flicker between two.
        if (cost(step) <= allowed * (cost(step) > cost(last_) ? 0.9 : 1)) return last_ = step;
    }
    return last_ = steps.back();
}

}  // namespace tessera::view
