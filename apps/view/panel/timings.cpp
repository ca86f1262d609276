#include "view/panel/timings.hpp"

#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {

void Timings::run(const Session& session) {
    if (Clock::now() >= next_change_) {
        shown_ = session.pictures.picture();
        next_change_ = Clock::now() + std::chrono::milliseconds(250);
    }
    if (!shown_) return;
    const FrameStats& stats = shown_->stats;
    fact("Frame", printed("%.1f ms, %.0f a second", shown_->total_ms, 1000 / shown_->total_ms));
    fact("Size", printed("%d × %d (%.0f%%)", shown_->image.width(), shown_->image.height(),
                         100 * shown_->fidelity.scale));
    fact("Samples", std::to_string(shown_->samples));

    heading("Stages");
    double rest = shown_->total_ms;
    const auto stage = [&](const char* name, double ms) {
        rest -= ms;
        row(name);
        ImGui::ProgressBar(float(ms / shown_->total_ms), {-1, 0}, printed("%.1f ms", ms).c_str());
    };
    stage("Prepare", stats.prepare_ms);
    stage("Shadows", stats.shadows.total_ms());
    stage("Cull", stats.camera.cull_ms);
    stage("Rasterize", stats.camera.raster_ms);
    stage("Shade", stats.camera.shade_ms);
    stage("Finish", stats.camera.finish_ms);
    stage("Overlays", std::max(rest, 0.0));

    heading("Work");
    fact("Submitted", with_commas(stats.camera.primitives_submitted) + " primitives");
    fact("Rasterized", with_commas(stats.camera.primitives_rasterized) + " primitives");
    fact("Shaded", with_commas(stats.camera.pixels_shaded) + " pixels");
}

}  // namespace tessera::view
