#include "view/governor.hpp"

#include <algorithm>
#include <cmath>

namespace tessera::view {
namespace {

/// What is left of a thirtieth of a second, once the window has had its share.
constexpr double frame_ms = 28;

/// How many times as long as with one sample a pixel takes, roughly.
double cost_of_samples(int samples) { return samples == 1 ? 1 : samples == 4 ? 1.7 : 2.4; }

}  // namespace

void Governor::record(const Picture& picture) {
    crowd_share_ = picture.crowd_share;
    if (picture.fidelity.thinning != last_.thinning) return;
    ++frames_at_this_thinning_;
    const FrameStats& stats = picture.stats;
    const double area = picture.fidelity.scale * picture.fidelity.scale;
    // At full size, about half of rasterizing is work that does not shrink with the picture.
    const double geometry = stats.prepare_ms + stats.shadows.total_ms() + stats.camera.cull_ms +
                            stats.camera.raster_ms / (1 + area);
    const double pixels =
        std::max(picture.total_ms - geometry, 0.0) / (area * cost_of_samples(picture.samples));
    // Estimates fall quickly and rise slowly, since one slow frame was often just interrupted.
    const auto learn = [](double& estimate, double seen) {
        estimate = std::lerp(estimate, seen, estimate == 0 ? 1 : seen < estimate ? 0.6 : 0.3);
    };
    learn(geometry_ms_, geometry);
    learn(pixels_ms_, pixels);
}

Fidelity Governor::choose(int samples) {
    if (pixels_ms_ == 0) return last_;
    choose_thinning();
    // Where geometry alone is too slow, a coarser picture would gain little.
    const double allowed = std::max(frame_ms - geometry_ms_, geometry_ms_ / 3);
    const auto cost = [&](const Fidelity& fidelity) {
        return pixels_ms_ * fidelity.scale * fidelity.scale *
               cost_of_samples(fidelity.multisampled ? samples : 1);
    };
    const std::array<Fidelity, 7> steps{{{1, true},
                                         {1, false},
                                         {0.85f, false},
                                         {0.7f, false},
                                         {0.5f, false},
                                         {0.35f, false},
                                         {0.25f, false}}};
    for (Fidelity step : steps) {
        step.thinning = last_.thinning;
        if (step.scale == 0.5f && can_thin_more()) return last_ = step;
        // A step up needs room to spare, or the picture would flicker between two.
        if (cost(step) <= allowed * (cost(step) > cost(last_) ? 0.9 : 1)) return last_ = step;
    }
    return last_ = {steps.back().scale, false, last_.thinning};
}

void Governor::choose_thinning() {
    if (crowd_share_ == 0) last_.thinning = 1;
    // The first frames of a new stand-in cost more than the rest.
    if (frames_at_this_thinning_ < 3) return;
    const double at_half_size = geometry_ms_ + pixels_ms_ / 4;
    int thinning = last_.thinning;
    if (at_half_size > frame_ms && can_thin_more()) {
        thinning *= 2;
    } else if (thinning > 1 && at_half_size * work_at(thinning / 2) < 0.8 * frame_ms) {
        thinning /= 2;
    } else {
        return;
    }
    geometry_ms_ *= work_at(thinning);
    last_.thinning = thinning;
    frames_at_this_thinning_ = 0;
}

double Governor::work_at(int thinning) const {
    const auto work = [&](int one_in) { return 1 - crowd_share_ + crowd_share_ / double(one_in); };
    return work(thinning) / work(last_.thinning);
}

bool Governor::can_thin_more() const {
    return last_.thinning < Fidelity::most_thinning && work_at(2 * last_.thinning) < 0.85;
}

}  // namespace tessera::view
