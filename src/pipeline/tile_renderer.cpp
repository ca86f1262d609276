#include "pipeline/tile_renderer.hpp"

#include <tuple>

#include "pipeline/block_copy.hpp"
#include "pipeline/prefetching.hpp"

namespace tessera::detail::inline TESSERA_ISA {

void TileRenderer::render(const Pass& pass, const TileShape& shape, PassStats& stats,
                          std::vector<FragmentReport>* reports) {
    pass_ = &pass;
    shape_ = shape;
    stats_ = &stats;
    const Clock::time_point start = last_charged_ = Clock::now();
    const auto draws = pass.draws();
    const bool blends =
        std::ranges::any_of(meshlets_, [&](const BinnedMeshlet& m) { return draws[m.draw].blends(); });
    for (int i = 0; i < pass.target_count(); ++i) {
        const Target& target = pass.setup().targets[i];
        if (target.image)
            colors_[i].begin(shape, target, i == 0 ? pass.finishing() : Finish{}, i == 0 && blends);
    }

    if (!meshlets_.empty()) {
        batch_.begin(pass, shape, reports);
        visibility_.begin(pass, shape, batch_);
        if (draws.back().group > 0) std::ranges::sort(meshlets_, {}, &BinnedMeshlet::draw);
        for (BinnedMeshlet* first = meshlets_.begin(); first != meshlets_.end();) {
            const Draw& draw = draws[first->draw];
            BinnedMeshlet* end = std::partition_point(first, meshlets_.end(), [&](const BinnedMeshlet& m) {
                return draws[m.draw].group == draw.group;
            });
            if (draw.blends()) {
                shade_opaque();
                draw_blended({first, end});
            } else {
                draw_opaque({first, end});
            }
            first = end;
        }
        shade_opaque();
        stats.primitives_rasterized += visibility_.triangles_rasterized();
        stats.pixels_shaded += batch_.shaded();
    }

    if (reports != nullptr) return;
    write_targets();
    if (pass.setup().cost) {
        const float nanoseconds = std::chrono::duration<float, std::nano>(last_charged_ - start).count();
        fill_area(pass.setup().cost, shape.area, nanoseconds / float(shape.area.width * shape.area.height));
    }
}

void TileRenderer::draw_opaque(std::span<BinnedMeshlet> group) {
    // One counting sort puts the meshlets roughly nearest first, so that most hidden ones are found to be hidden.
    // The picture does not depend on the order. Positive floats are in the same order as their bits.
    const auto key = [](const BinnedMeshlet& meshlet) {
        return std::bit_cast<std::uint32_t>(std::abs(meshlet.nearest));
    };
    const auto range = std::ranges::minmax(group, {}, key);
    const std::size_t buckets = std::min<std::size_t>(2 * group.size(), 2048);
    const std::uint32_t step = (key(range.max) - key(range.min)) / std::uint32_t(buckets) + 1;
    by_depth_.fill(group, buckets,
                   [&](const BinnedMeshlet& meshlet) { return (key(range.max) - key(meshlet)) / step; });
    const std::span<const BinnedMeshlet> sorted = by_depth_.all();
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        prefetch_meshlets(pass_->draws(), sorted.subspan(i + 1));
        visibility_.draw_opaque(sorted[i]);
    }
    charge(&PassStats::raster_ms);
}

void TileRenderer::draw_blended(std::span<BinnedMeshlet> group) {
    std::ranges::sort(group, {},
                      [](const BinnedMeshlet& meshlet) { return std::pair(meshlet.draw, meshlet.instance); });
    const auto has_color = [&](const BinnedMeshlet& meshlet) {
        return pass_->draws()[meshlet.draw].program->fragments != nullptr;
    };
    for (const BinnedMeshlet& meshlet : group) {
        if (has_color(meshlet)) visibility_.draw_blended(meshlet);
    }
    charge(&PassStats::raster_ms);
    if (pass_->setup().targets[0].image)
        blender_.blend(*pass_, shape_, visibility_.candidates(), batch_, colors_[0]);
    if (pass_->draws()[group[0].draw].writes_depth()) {
        for (const BinnedMeshlet& meshlet : group) {
            if (!has_color(meshlet)) visibility_.draw_blended(meshlet);
        }
        visibility_.write_candidate_depths();
    }
    visibility_.candidates().clear();
    charge(&PassStats::shade_ms);
}

void TileRenderer::shade_opaque() {
    WinLog& log = visibility_.log();
    if (pass_->target_count() > 0 && !log.runs.empty()) {
        std::ranges::sort(log.runs, {}, [](const WinLog::Run& run) {
            return std::tuple(run.draw, run.instance, run.first);
        });
        batch_.clear();
        spans_.clear();
        std::uint32_t draw = log.runs[0].draw;
        for (const WinLog::Run& run : log.runs) {
            if (run.draw != draw) shade_batch(draw);
            draw = run.draw;
            if (pass_->draws()[draw].program->fragments == nullptr) continue;
            with_sample_count(shape_.samples, [&]<int Samples>() { add_visible_spans<Samples>(run); });
        }
        shade_batch(draw);
        charge(&PassStats::shade_ms);
    }
    log.clear();
}

template <int Samples>
void TileRenderer::add_visible_spans(const WinLog::Run& run) {
    const std::int32_t* ids = visibility_.depth().ids();
    const std::int32_t first_id = first_id_of(pass_->draws()[run.draw], run.instance);
    const std::uint32_t instance = run.instance;
    constexpr std::size_t spans_at_once = ShadeBatch::preferred_pixels / block_pixels / 2;
    for (std::span rest(&visibility_.log().wins[run.first], run.end - run.first); !rest.empty();) {
        const auto wins = rest.first(std::min(rest.size(), spans_at_once));
        rest = rest.subspan(wins.size());
        ShadeBatch::Writer writer = batch_.open(wins.size());
        Span* next = spans_.room_for(wins.size());
        for (const WinLog::Win win : wins) {
            const std::int32_t id = first_id + without_facing(win.primitive);
            Span& span = *next;
            span.block = std::uint16_t(win.block);
#pragma GCC unroll 8
            for (int sample = 0; sample < Samples; ++sample) {
                const BlockInt stored =
                    BlockInt::load(ids + sample_index(win.block, Samples, sample));
                span.samples[sample] = std::uint16_t((stored == id).bits());
            }
            span.summarize(Samples);
            next += span.pixels != 0 ? 1 : 0;
            writer.add(id, win.primitive, instance, span);
        }
        spans_.keep(next - spans_.end());
        batch_.close(writer);
        if (batch_.pixel_count() >= ShadeBatch::preferred_pixels) shade_batch(run.draw);
    }
}

void TileRenderer::shade_batch(std::uint32_t draw) {
    if (spans_.empty()) return;
    batch_.run(draw, ShadeBatch::Function::fragment);
    for (int i = 0; i < pass_->target_count(); ++i) {
        if (pass_->setup().targets[i].image)
            colors_[i].write(spans_, batch_.planes_of(i), batch_.plane_size());
    }
    batch_.clear();
    spans_.clear();
}

void TileRenderer::write_targets() {
    const PassSetup& setup = pass_->setup();
    for (int i = 0; i < pass_->target_count(); ++i) {
        if (setup.targets[i].image) colors_[i].resolve();
    }
    if (setup.depth.image && !meshlets_.empty()) {
        visibility_.depth().store(setup.depth.image);
    } else if (setup.depth.image && setup.depth.load == Load::clear) {
        fill_area(setup.depth.image, shape_.area, std::max(setup.depth.clear.x, 0.0f));
    }
    charge(&PassStats::finish_ms);
}

void TileRenderer::charge(double PassStats::*stage) {
    const Clock::time_point now = Clock::now();
    stats_->*stage += std::chrono::duration<double, std::milli>(now - last_charged_).count();
    last_charged_ = now;
}

}  // namespace tessera::detail::inline TESSERA_ISA
