#include "pipeline/tile_renderer.hpp"

#include <tuple>

#include "pipeline/block_copy.hpp"
#include "pipeline/prefetching.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

void sort_by_instance(std::span<BinnedMeshlet> meshlets) {
    std::ranges::sort(meshlets, {},
                      [](const BinnedMeshlet& meshlet) { return std::pair(meshlet.draw, meshlet.instance); });
}

/// The pixels that any of the meshlets may touch.
Rect bounding_rect(std::span<const BinnedMeshlet> meshlets) {
    BinnedMeshlet all = meshlets[0];
    for (const BinnedMeshlet& meshlet : meshlets) {
        all.left = std::min(all.left, meshlet.left);
        all.top = std::min(all.top, meshlet.top);
        all.right = std::max(all.right, meshlet.right);
        all.bottom = std::max(all.bottom, meshlet.bottom);
    }
    return all.rect();
}

}  // namespace

void TileRenderer::render(const Pass& pass, const TileShape& shape, PassStats& stats,
                          std::vector<FragmentReport>* reports) {
    pass_ = &pass;
    shape_ = shape;
    stats_ = &stats;
    const Clock::time_point start = last_charged_ = Clock::now();
    const auto draws = pass.draws();
    const PassSetup& setup = pass.setup();
    begin_colors();

    // An empty tile needs no depth or stencil buffer, unless those are to be stored.
    const bool has_buffers = !meshlets_.empty() || setup.depth.samples != nullptr || setup.stencil.is_used();
    if (has_buffers) {
        batch_.begin(pass, shape, reports);
        visibility_.begin(pass, shape, batch_);
        if (!draws.empty() && draws.back().group > 0) std::ranges::sort(meshlets_, {}, &BinnedMeshlet::draw);
        for (BinnedMeshlet* first = meshlets_.begin(); first != meshlets_.end();) {
            const Draw& draw = draws[first->draw];
            BinnedMeshlet* end = std::partition_point(first, meshlets_.end(), [&](const BinnedMeshlet& m) {
                return draws[m.draw].group == draw.group;
            });
            draw_group({first, end});
            first = end;
        }
        shade_deferred();
        stats.primitives_rasterized += visibility_.triangles_rasterized();
        stats.pixels_shaded += batch_.shaded();
    }

    if (reports != nullptr) return;
    write_targets(has_buffers);
    if (pass.setup().cost) {
        const float nanoseconds = std::chrono::duration<float, std::nano>(last_charged_ - start).count();
        fill_area(pass.setup().cost, shape.area, nanoseconds / float(shape.area.width * shape.area.height));
    }
}

void TileRenderer::begin_colors() {
    unsigned float_targets = 0;
    for (const BinnedMeshlet& meshlet : meshlets_)
        float_targets |= pass_->draws()[meshlet.draw].float_targets;
    for (int i = 0; i < pass_->target_count(); ++i) {
        const Target& target = pass_->setup().targets[i];
        const bool blends = (float_targets >> i & 1) != 0;
        if (target.image) colors_[i].begin(shape_, target, i == 0 ? pass_->finishing() : Finish{}, blends);
    }
}

void TileRenderer::draw_group(std::span<BinnedMeshlet> group) {
    const Draw& draw = pass_->draws()[group[0].draw];
    if (draw.keeps_earlier_colors) shade_deferred();
    if (draw.path == DrawPath::in_order || draw.path == DrawPath::stencil_count) return draw_in_order(group);

    // On the other paths the stencil does not change, and both faces test it alike.
    const Stencil& stencil = draw.merger->stencil[0];
    if (stencil.test == StencilTest::always) return draw_in_any_order(group);
    TileBuffers& tile = visibility_.buffers();
    if (tile.stencil.mask_depths(stencil, shape_.blocks_under(bounding_rect(group)), tile.depth))
        draw_in_any_order(group);
    tile.stencil.unmask_depths(tile.depth);
}

void TileRenderer::draw_in_order(std::span<BinnedMeshlet> group) {
    sort_by_instance(group);
    for (auto first = group.begin(); first != group.end();) {
        const auto end = std::ranges::upper_bound(first, group.end(), first->draw, {}, &BinnedMeshlet::draw);
        if (pass_->draws()[first->draw].path == DrawPath::stencil_count) {
            for (const BinnedMeshlet& meshlet : std::span(first, end)) visibility_.count_in_stencil(meshlet);
        } else {
            forward_.draw_in_order(*pass_, {first, end});
        }
        first = end;
    }
    charge(&PassStats::raster_ms);
}

void TileRenderer::draw_in_any_order(std::span<BinnedMeshlet> group) {
    const DrawPath path = pass_->draws()[group[0].draw].path;
    if (path == DrawPath::sorted_blend) return draw_blended(group);
    const std::span<const BinnedMeshlet> sorted = nearest_first(group);
    if (path == DrawPath::forward) {
        forward_.draw_in_any_order(*pass_, sorted);
        return charge(&PassStats::shade_ms);
    }
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        prefetch_meshlets(pass_->draws(), sorted.subspan(i + 1));
        visibility_.draw_deferred(sorted[i]);
    }
    charge(&PassStats::raster_ms);
}

std::span<const BinnedMeshlet> TileRenderer::nearest_first(std::span<const BinnedMeshlet> group) {
    // One counting sort puts the meshlets roughly nearest first, so that most hidden ones are found to be
    // hidden. The picture does not depend on the order. Positive floats are in the same order as their bits.
    const auto key = [](const BinnedMeshlet& meshlet) {
        return std::bit_cast<std::uint32_t>(std::abs(meshlet.nearest));
    };
    const auto range = std::ranges::minmax(group, {}, key);
    const std::size_t buckets = std::min<std::size_t>(2 * group.size(), 2048);
    const std::uint32_t step = (key(range.max) - key(range.min)) / std::uint32_t(buckets) + 1;
    by_depth_.fill(group, buckets,
                   [&](const BinnedMeshlet& meshlet) { return (key(range.max) - key(meshlet)) / step; });
    return by_depth_.all();
}

void TileRenderer::draw_blended(std::span<BinnedMeshlet> group) {
    sort_by_instance(group);
    const auto has_color = [&](const BinnedMeshlet& meshlet) {
        return pass_->draws()[meshlet.draw].program->fragments != nullptr;
    };
    for (const BinnedMeshlet& meshlet : group) {
        if (has_color(meshlet)) visibility_.collect_candidates(meshlet);
    }
    charge(&PassStats::raster_ms);
    if (pass_->target_count() > 0) blender_.blend(*pass_, visibility_.buffers(), batch_, colors_);
    if (pass_->draws()[group[0].draw].writes_depth) {
        for (const BinnedMeshlet& meshlet : group) {
            if (!has_color(meshlet)) visibility_.collect_candidates(meshlet);
        }
        visibility_.write_candidate_depths();
    }
    visibility_.candidates().clear();
    charge(&PassStats::shade_ms);
}

void TileRenderer::shade_deferred() {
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
                const BlockInt stored = BlockInt::load(ids + sample_index(win.block, Samples, sample));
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
    merge_outputs(*pass_, pass_->draws()[draw], spans_, batch_, colors_);
    batch_.clear();
    spans_.clear();
}

void TileRenderer::write_targets(bool has_buffers) {
    const PassSetup& setup = pass_->setup();
    for (int i = 0; i < pass_->target_count(); ++i) {
        if (setup.targets[i].image) colors_[i].resolve();
    }
    if (has_buffers) {
        visibility_.depth().store(setup.depth);
        visibility_.buffers().stencil.store();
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
