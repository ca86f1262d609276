#include "pipeline/tile_renderer.hpp"

#include "pipeline/block_copy.hpp"
#include "pipeline/draw_plan.hpp"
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
                          const TileOptions& options) {
    pass_ = &pass;
    shape_ = shape;
    stats_ = &stats;
    const Clock::time_point start = last_charged_ = Clock::now();
    const PassSetup& setup = pass.setup();
    is_rehearsal_ = options.rehearse_into != nullptr;
    if (is_rehearsal_) {
        options.rehearse_into->has_opaque = false;
        options.rehearse_into->later_meshlets.clear();
    }
    if (options.rehearsed != nullptr) meshlets_.assign(options.rehearsed->later_meshlets);
    begin_colors();
    annotations_.begin(pass, shape);

    // An empty tile needs no depth or stencil buffer, unless those are to be stored.
    const bool is_empty =
        meshlets_.empty() && (options.rehearsed == nullptr || !options.rehearsed->has_opaque);
    const bool has_buffers =
        !is_empty || setup.depth.samples != nullptr || setup.stencil.is_used() || setup.depth_reads;
    if (has_buffers) {
        batch_.begin(pass, shape, options.reports);
        visibility_.begin(pass, shape, batch_, options.reads);
        draw_groups(options);
        shade_deferred();
        stats.primitives_rasterized += visibility_.triangles_rasterized();
        if (!is_rehearsal_) stats.pixels_shaded += batch_.shaded();
    }

    if (options.reports != nullptr || is_rehearsal_) return;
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

void TileRenderer::draw_groups(const TileOptions& options) {
    const std::span<BinnedMeshlet> later = draw_leading_opaque();
    if (RehearsedTile* kept = options.rehearse_into) {
        kept->has_opaque = later.size() < meshlets_.size();
        kept->later_meshlets.assign(later);
        kept->depth.copy_from(visibility_.depth());
        visibility_.log().sort_by_instance();
        kept->log.copy_from(visibility_.log());
    } else if (options.rehearsed != nullptr && options.rehearsed->has_opaque) {
        visibility_.depth().copy_from(options.rehearsed->depth);
        visibility_.log().copy_from(options.rehearsed->log);
    }
    // Annotated draws are shaded now, since the annotations must describe them even where later draws cover
    // them.
    if (pass_->is_annotated(0)) shade_deferred();

    const auto draws = pass_->draws();
    std::ranges::sort(later, {}, &BinnedMeshlet::draw);
    for (auto first = later.begin(); first != later.end();) {
        const std::uint32_t group = draws[first->draw].group;
        const auto end = std::partition_point(
            first, later.end(), [&](const BinnedMeshlet& m) { return draws[m.draw].group == group; });
        draw_group({first, end});
        first = end;
    }
}

std::span<BinnedMeshlet> TileRenderer::draw_leading_opaque() {
    const auto draws = pass_->draws();
    if (meshlets_.empty() || !is_plain_opaque(draws[0])) return meshlets_;
    const std::size_t count = std::ranges::upper_bound(draws, 0U, {}, &Draw::group) - draws.begin();
    const auto is_leading = [count](const BinnedMeshlet& meshlet) { return meshlet.draw < count; };
    BinnedMeshlet* const end = count == draws.size()
                                   ? meshlets_.end()
                                   : std::partition(meshlets_.begin(), meshlets_.end(), is_leading);
    if (end != meshlets_.begin()) draw_in_any_order({meshlets_.begin(), end});
    return {end, meshlets_.end()};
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
    const std::span<BinnedMeshlet> sorted = nearest_first(group);
    if (path == DrawPath::forward) {
        forward_.draw_in_any_order(*pass_, sorted);
        return charge(&PassStats::shade_ms);
    }
    draw_deferred(sorted);
    charge(&PassStats::raster_ms);
}

void TileRenderer::draw_deferred(std::span<BinnedMeshlet> sorted) {
    // Tiny meshlets that are hidden already are dropped a few steps ahead, so that nothing is fetched for
    // them.
    BinnedMeshlet* untested = sorted.data();
    BinnedMeshlet* const end = untested + sorted.size();
    for (BinnedMeshlet *next = untested, *kept = untested;; ++next) {
        for (; untested != end && kept - next <= prefetch_distance; ++untested) {
            if (!untested->is_tiny() || !visibility_.is_occluded(*untested)) *kept++ = *untested;
        }
        if (next == kept) return;
        prefetch_meshlets(pass_->draws(), {next + 1, kept});
        visibility_.draw_deferred(*next);
    }
}

std::span<BinnedMeshlet> TileRenderer::nearest_first(std::span<const BinnedMeshlet> group) {
    // One counting sort puts the meshlets roughly nearest first, so that most hidden ones are found to be
    // hidden. The picture does not depend on the order. Positive floats are in the same order as their bits.
    const auto key = [](const BinnedMeshlet& meshlet) {
        return std::bit_cast<std::uint32_t>(std::abs(meshlet.nearest));
    };
    const auto range = std::ranges::minmax(group, {}, key);
    const std::size_t buckets = std::min<std::size_t>(2 * group.size(), 2048);
    // The scale has 32 fractional bits, so that no meshlet needs a division.
    const std::uint32_t top = key(range.max);
    const std::uint64_t scale = (std::uint64_t{buckets} << 32) / (std::uint64_t{top} - key(range.min) + 1);
    by_depth_.fill(group, buckets,
                   [&](const BinnedMeshlet& meshlet) { return (top - key(meshlet)) * scale >> 32; });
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
    if ((pass_->target_count() > 0 || pass_->is_annotated(0)) && !log.runs.empty()) {
        log.sort_by_instance();
        batch_.clear();
        spans_.clear();
        std::uint32_t draw = log.runs[0].draw;
        for (const WinLog::Run& run : log.runs) {
            if (run.draw != draw) shade_batch(draw);
            draw = run.draw;
            if (pass_->draws()[draw].program->fragments == nullptr && !pass_->is_annotated(draw)) continue;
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
    const Draw& recorded = pass_->draws()[draw];
    if (!is_rehearsal_ && recorded.program->fragments != nullptr)
        merge_outputs(*pass_, recorded, spans_, batch_, colors_);
    if (pass_->is_annotated(draw)) annotations_.write(spans_, batch_, recorded);
    batch_.clear();
    spans_.clear();
}

void TileRenderer::write_targets(bool has_buffers) {
    const PassSetup& setup = pass_->setup();
    for (int i = 0; i < pass_->target_count(); ++i) {
        if (setup.targets[i].image) colors_[i].resolve();
    }
    annotations_.store();
    if (has_buffers) {
        visibility_.store();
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
