#include "pipeline/visibility.hpp"

#include "pipeline/fragment_tests.hpp"

namespace tessera::detail::inline TESSERA_ISA {

namespace {

/// Whether a draw is sure to be hidden by anything that is closer than its vertices. A depth bias rules that
/// out, since it may bring the draw nearer than they are.
bool keeps_to_its_depths(const Draw& draw) {
    return can_be_occluded(draw) && draw.state.depth_bias == DepthBias{};
}

}  // namespace

void Visibility::begin(const Pass& pass, const TileShape& shape, ShadeBatch& batch,
                       std::span<const DepthRead> reads) {
    pass_ = &pass;
    tile_.shape = shape;
    batch_ = &batch;
    rasterized_ = 0;
    if (has_reads()) {
        reads_.begin(shape, reads, pass.setup().depth_reads.value_or(DepthReads{}).size,
                     pass.setup().depth.image, tile_.depth);
    } else {
        tile_.depth.begin(shape, pass.setup().depth);
    }
    tile_.stencil.begin(shape, pass.setup().stencil);
    tile_.log.clear();
    tile_.candidates.clear();
}

void Visibility::store() {
    if (has_reads()) return reads_.store(tile_.depth, pass_->setup().depth.image);
    tile_.depth.store(pass_->setup().depth);
    tile_.stencil.store();
}

void Visibility::draw_deferred(const BinnedMeshlet& meshlet) {
    if (is_occluded(meshlet)) return;
    const Draw& draw = pass_->draws()[meshlet.draw];
    const bool nearest_wins =
        competes_by_depth(draw) && can_be_occluded(draw) && draw.program->coverage == nullptr;
    const bool is_shaded =
        (pass_->target_count() > 0 && draw.writes_color) || pass_->is_annotated(meshlet.draw);
    if (nearest_wins && !is_shaded) return rasterize<DepthSink>(meshlet);

    tile_.depth.need_ids();
    const auto first_win = std::uint32_t(tile_.log.wins.size());
    if (nearest_wins && draw.state.depth_test == DepthTest::closer_or_equal) {
        rasterize<VisibilitySink>(meshlet);
    } else {
        rasterize<CandidateSink>(meshlet);
        commit_candidates(meshlet.draw);
    }
    const auto end_win = std::uint32_t(tile_.log.wins.size());
    if (end_win > first_win) tile_.log.runs.push_back({meshlet.draw, meshlet.instance, first_win, end_win});
}

void Visibility::collect_candidates(const BinnedMeshlet& meshlet) {
    if (is_occluded(meshlet)) return;
    const std::size_t first = tile_.candidates.fragments.size();
    rasterize<CandidateSink>(meshlet);
    apply_coverage(meshlet.draw, first);
}

void Visibility::count_in_stencil(const BinnedMeshlet& meshlet) {
    if (!is_occluded(meshlet)) rasterize<StencilCountSink>(meshlet);
}

bool Visibility::is_occluded(const BinnedMeshlet& meshlet) const {
    const Rect pixels = meshlet.rect();
    bool is_behind = false;
    if (tile_.shape.samples == 1 && meshlet.is_tiny()) {
        is_behind = tile_.depth.hides(pixels, meshlet.nearest);
    } else if (has_reads()) {
        is_behind = reads_.hides(tile_.depth, tile_.shape.blocks_under(pixels), meshlet.nearest);
    } else {
        is_behind = tile_.depth.hides(tile_.shape.blocks_under(pixels), meshlet.nearest);
    }
    return is_behind && keeps_to_its_depths(pass_->draws()[meshlet.draw]);
}

template <template <int> class Sink>
void Visibility::rasterize(const BinnedMeshlet& meshlet) {
    const Draw& draw = pass_->draws()[meshlet.draw];
    const TileScissor scissor(tile_.shape, pass_->area_of(draw), pass_->projection().center);
    const bool follows_reads = has_reads() && keeps_to_its_depths(draw);
    if (follows_reads && !reads_.narrow_to(meshlet)) return;
    assembler_.start(*pass_, meshlet, scissor, follows_reads ? &reads_ : nullptr);
    if constexpr (requires { &Sink<1>::add_list; }) {
        if (tile_.shape.samples == 1 && assembler_.has_many_small())
            rasterize_small_triangles<Sink<1>>(meshlet, scissor);
    }
    for (TrianglePacket packet; assembler_.next(packet);) {
        const std::uint32_t triangles =
            set_up_triangles(packet, draw, meshlet.mirrored, scissor, tile_.shape.samples, setup_);
        if (triangles == 0) continue;
        if (!draw.is_fill) rasterized_ += std::popcount(triangles);
        with_sample_count(tile_.shape.samples, [&]<int Samples>() {
            rasterize_packet<Samples, Sink<Samples>>({draw, meshlet, setup_, triangles}, scissor);
        });
        // Large cut-out triangles enter the buffer before their meshlet is done, so that they can hide the
        // next.
        const bool fills_a_batch =
            tile_.candidates.fragments.size() > ShadeBatch::preferred_pixels / block_pixels;
        if (fills_a_batch && draw.path == DrawPath::deferred) commit_candidates(meshlet.draw);
    }
}

template <class Sink>
[[gnu::noinline, gnu::flatten]] void Visibility::rasterize_small_triangles(const BinnedMeshlet& meshlet,
                                                                           const TileScissor& scissor) {
    const Draw& draw = pass_->draws()[meshlet.draw];
    assembler_.sift([&](const TrianglePacket& packet) {
        const std::uint32_t large =
            rasterize_small(packet, draw, meshlet.mirrored, tile_.shape, scissor, small_samples_);
        if (small_samples_.triangles != 0)
            Sink::add_list(tile_, first_id_of(draw, meshlet.instance), small_samples_);
        if (!draw.is_fill) rasterized_ += std::popcount(small_samples_.triangles);
        return large;
    });
}

template <int Samples, class Sink>
[[gnu::noinline]] void Visibility::rasterize_packet(const SinkInput& input, const TileScissor& scissor) {
    const BlockCulling culling{can_be_occluded(input.draw) ? &tile_.depth : nullptr,
                               has_reads() ? &reads_ : nullptr};
    Sink sink(tile_, input);
    rasterizer_.draw<Samples>(setup_, input.triangles, tile_.shape, scissor, culling, sink);
    sink.end_packet();
}

void Visibility::apply_coverage(std::uint32_t draw, std::size_t first) {
    if (pass_->draws()[draw].program->coverage == nullptr) return;
    Candidates& candidates = tile_.candidates;
    const std::span fragments(candidates.fragments.begin() + first, candidates.fragments.end());
    candidates.run(fragments, *batch_, draw, ShadeBatch::Function::coverage);

    // The fragments that keep a sample are moved up within the same array. Which those are cannot be
    // predicted, so each is written, and the next overwrites it if it is empty.
    const float* verdicts = batch_->plane(0);
    Candidates::Fragment* next = fragments.data();
    with_sample_count(tile_.shape.samples, [&]<int Samples>() {
        for (const Candidates::Fragment& fragment : fragments) {
            const auto kept = std::uint16_t((fragment.span.unpack(verdicts) > 0).bits());
            *next = fragment;
            for (int sample = 0; sample < Samples; ++sample) next->span.samples[sample] &= kept;
            next->span.summarize(Samples);
            next += next->span.pixels != 0 ? 1 : 0;
        }
    });
    candidates.fragments.resize(next - candidates.fragments.data());
}

void Visibility::commit_candidates(std::uint32_t draw) {
    apply_coverage(draw, 0);
    for (Candidates::Fragment& fragment : tile_.candidates.fragments) {
        const bool won = commit_in_any_order(tile_, fragment, pass_->draws()[draw]);
        const std::int32_t primitive = tile_.candidates.triangles[fragment.triangle].primitive;
        *tile_.log.wins.room_for(1) = {primitive, fragment.span.block};
        tile_.log.wins.keep(won ? 1 : 0);
    }
    tile_.candidates.clear();
}

void Visibility::write_candidate_depths() {
    tile_.depth.need_ids();
    for (Candidates::Fragment& fragment : tile_.candidates.fragments) {
        const std::uint32_t draw = tile_.candidates.triangles[fragment.triangle].draw;
        commit_in_any_order(tile_, fragment, pass_->draws()[draw]);
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
