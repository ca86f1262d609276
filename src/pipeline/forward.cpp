#include "pipeline/forward.hpp"

#include "pipeline/fragment_tests.hpp"
#include "pipeline/prefetching.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Candidates wait until there are this many, so that small meshlets share their packets. Waiting longer
/// would shade more hidden pixels, since a candidate hides nothing until it is settled.
constexpr std::size_t enough_candidates = 32;

}  // namespace

void ForwardRenderer::draw_in_any_order(const Pass& pass, std::span<const BinnedMeshlet> meshlets) {
    pass_ = &pass;
    tile_.depth.need_ids();
    for (std::size_t i = 0; i < meshlets.size(); ++i) {
        prefetch_meshlets(pass.draws(), meshlets.subspan(i + 1));
        visibility_.collect_candidates(meshlets[i]);
        const bool draw_changes = i + 1 == meshlets.size() || meshlets[i + 1].draw != meshlets[i].draw;
        if (draw_changes || tile_.candidates.fragments.size() >= enough_candidates) settle(meshlets[i].draw);
    }
}

void ForwardRenderer::draw_in_order(const Pass& pass, std::span<const BinnedMeshlet> meshlets) {
    pass_ = &pass;
    for (std::size_t i = 0; i < meshlets.size(); ++i) {
        visibility_.collect_candidates(meshlets[i]);
        const bool is_last = i + 1 == meshlets.size();
        const bool instance_ends = is_last || meshlets[i + 1].instance != meshlets[i].instance;
        if (is_last || (instance_ends && tile_.candidates.fragments.size() >= enough_candidates)) {
            sort_candidates();
            settle(meshlets[i].draw);
        }
    }
}

void ForwardRenderer::sort_candidates() {
    Buffer<Candidates::Fragment>& fragments = tile_.candidates.fragments;
    ranges_.clear();
    for (std::uint32_t first = 0, end = 0; first < fragments.size(); first = end) {
        const std::uint32_t triangle = fragments[first].triangle;
        while (end < fragments.size() && fragments[end].triangle == triangle) ++end;
        ranges_.push_back({tile_.candidates.triangles[triangle].id, first, end});
    }
    if (std::ranges::is_sorted(ranges_, {}, &TriangleRange::id)) return;
    std::ranges::sort(ranges_, {}, &TriangleRange::id);
    sorted_.clear();
    sorted_.resize(fragments.size());
    Candidates::Fragment* next = sorted_.data();
    for (const TriangleRange& range : ranges_)
        next = std::copy(fragments.data() + range.first, fragments.data() + range.end, next);
    std::swap(fragments, sorted_);
}

void ForwardRenderer::settle(std::uint32_t draw) {
    constexpr std::size_t at_once = ShadeBatch::preferred_pixels / block_pixels;
    for (Fragments rest = tile_.candidates.fragments; !rest.empty();) {
        const Fragments fragments = rest.first(std::min(rest.size(), at_once));
        rest = rest.subspan(fragments.size());
        spans_.clear();
        if (pass_->draws()[draw].program->has_late_tests()) {
            shade_then_test(draw, fragments);
        } else {
            test_then_shade(draw, fragments);
        }
        merge_outputs(*pass_, pass_->draws()[draw], spans_, batch_, colors_);
    }
    tile_.candidates.clear();
}

bool ForwardRenderer::shades(const Draw& draw) const {
    return draw.writes_color && draw.program->fragments != nullptr && pass_->target_count() > 0;
}

void ForwardRenderer::shade_then_test(std::uint32_t draw_index, Fragments fragments) {
    const Draw& draw = pass_->draws()[draw_index];
    tile_.candidates.run(fragments, batch_, draw_index,
                         shades(draw) ? ShadeBatch::Function::fragment : ShadeBatch::Function::verdicts);
    for (Candidates::Fragment& fragment : fragments) {
        take_shader_verdicts(tile_, fragment, draw, batch_);
        bool shows = false;
        if (draw.path == DrawPath::in_order) {
            shows = commit_in_order(tile_, fragment, draw);
        } else {
            test_shader_depth(tile_, fragment, draw);
            shows = commit_in_any_order(tile_, fragment, draw);
        }
        if (shows && shades(draw)) spans_.push_back(fragment.span);
    }
}

void ForwardRenderer::test_then_shade(std::uint32_t draw_index, Fragments fragments) {
    const Draw& draw = pass_->draws()[draw_index];
    std::size_t survivors = 0;
    for (Candidates::Fragment& fragment : fragments) {
        if (!commit_in_order(tile_, fragment, draw) || !shades(draw)) continue;
        if (draw.keeps_earlier_colors) {
            fragment.span.summarize(tile_.shape.samples);
            fragments[survivors++] = fragment;
        } else {
            // An opaque fragment may yet be covered, so it waits to be shaded with the deferred draws.
            claim_samples(tile_, fragment);
        }
    }
    if (survivors == 0) return;
    tile_.candidates.run(fragments.first(survivors), batch_, draw_index, ShadeBatch::Function::fragment);
    for (const Candidates::Fragment& fragment : fragments.first(survivors)) spans_.push_back(fragment.span);
}

}  // namespace tessera::detail::inline TESSERA_ISA
