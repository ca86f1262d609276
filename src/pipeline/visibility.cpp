#include "pipeline/visibility.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr bool accepts(DepthTest test, DepthTest relation) {
    return (unsigned(test) & unsigned(relation)) != 0;
}

TESSERA_INLINE BlockMask passes(DepthTest test, BlockFloat depth, BlockFloat stored) {
    if (test == DepthTest::closer_or_equal) [[likely]]
        return depth >= stored;
    return (depth >= 0) & ((BlockMask(accepts(test, DepthTest::closer)) & (depth > stored)) |
                           (BlockMask(accepts(test, DepthTest::equal)) & (depth == stored)) |
                           (BlockMask(accepts(test, DepthTest::farther)) & (depth < stored)));
}

/// Whether the draw's own primitives compete by depth. Otherwise the last one that passes wins.
bool sorts_by_depth(const Draw& draw) {
    return draw.writes_depth() && accepts(draw.state.depth_test, DepthTest::closer) !=
                                      accepts(draw.state.depth_test, DepthTest::farther);
}

/// Whether something closer than the draw is sure to hide it.
bool can_be_hidden(const Draw& draw) { return !accepts(draw.state.depth_test, DepthTest::farther); }

}  // namespace

void WinLog::clear() {
    runs.clear();
    wins.clear();
}

void Candidates::clear() {
    triangles.clear();
    fragments.clear();
}

/// Keeps the nearest depth, for passes that shade nothing.
template <int Samples>
class Visibility::DepthSink {
public:
    DepthSink(Visibility& owner, const BinnedMeshlet& /*meshlet*/, std::uint32_t /*triangles*/)
        : depths_(owner.depth_.depths()) {}

    TESSERA_INLINE void expect(std::size_t /*blocks*/) {}
    TESSERA_INLINE void sample(int /*triangle*/, int block, int sample, BlockMask covered, BlockFloat depth) {
        float* stored = depths_ + std::ptrdiff_t{block * Samples + sample} * block_pixels;
        const BlockFloat before = BlockFloat::load(stored);
        select(covered, max(depth, before), before).store(stored);
    }
    TESSERA_INLINE void end_block(int /*triangle*/, int /*block*/) {}
    TESSERA_INLINE void end_packet() {}

private:
    float* depths_;
};

/// The usual rule: the nearest wins, and among equals the last submitted.
template <int Samples>
class Visibility::WinSink {
public:
    WinSink(Visibility& owner, const BinnedMeshlet& meshlet, std::uint32_t /*triangles*/)
        : wins_(owner.log_.wins),
          depths_(owner.depth_.depths()),
          stored_ids_(owner.depth_.ids()),
          primitives_(owner.setup_.primitive.data()),
          ids_(owner.setup_ids_.data()),
          next_(wins_.end()) {
        const std::int32_t first_id = first_id_of(owner.pass_->draws()[meshlet.draw], meshlet.instance);
        ((BlockInt::load(primitives_) & ~back_facing_bit) + first_id).store(owner.setup_ids_.data());
    }

    TESSERA_INLINE void expect(std::size_t blocks) {
        end_packet();
        next_ = wins_.room_for(blocks);
    }
    TESSERA_INLINE void sample(int triangle, int block, int sample, BlockMask covered, BlockFloat depth) {
        const std::ptrdiff_t at = std::ptrdiff_t{block * Samples + sample} * block_pixels;
        if (sample == 0) id_ = ids_[triangle];
        const BlockFloat depth_before = BlockFloat::load(depths_ + at);
        const BlockInt id_before = BlockInt::load(stored_ids_ + at);
        // No stored depth is negative, so depths order as their bits do,
        // and a later id settles a tie by one step.
        const BlockInt bits = as_int(depth);
        const BlockMask wins = covered & (select(id_before < id_, bits + 1, bits) > as_int(depth_before));
        select(wins, depth, depth_before).store(depths_ + at);
        select(wins, id_, id_before).store(stored_ids_ + at);
        won_ = sample == 0 ? wins : won_ | wins;
    }
    TESSERA_INLINE void end_block(int triangle, int block) {
        *next_ = {primitives_[triangle], block};
        next_ += any(won_) ? 1 : 0;
    }
    TESSERA_INLINE void end_packet() { wins_.keep(next_ - wins_.end()); }

private:
    BlockInt id_ = 0;
    BlockMask won_ = false;
    Buffer<WinLog::Win>& wins_;
    float* depths_;
    std::int32_t* stored_ids_;
    const std::int32_t* primitives_;
    const std::int32_t* ids_;
    WinLog::Win* next_;
};

template <int Samples>
class Visibility::CandidateSink {
public:
    CandidateSink(Visibility& owner, const BinnedMeshlet& meshlet, std::uint32_t triangles)
        : fragments_(owner.candidates_.fragments),
          depths_(owner.depth_.depths()),
          triangles_(triangles),
          first_triangle_(std::uint32_t(owner.candidates_.triangles.size())),
          next_(fragments_.end()) {
        const Draw& draw = owner.pass_->draws()[meshlet.draw];
        test_ = draw.state.depth_test;
        // An equal depth may yet turn out to come from a later primitive of the same draw.
        if (sorts_by_depth(draw) && !draw.blends())
            test_ = DepthTest(unsigned(test_) | unsigned(DepthTest::equal));
        for (; triangles != 0; triangles &= triangles - 1) {
            const int i = std::countr_zero(triangles);
            const std::int32_t primitive = owner.setup_.primitive[i];
            const std::int32_t id = first_id_of(draw, meshlet.instance) + (primitive & ~back_facing_bit);
            owner.candidates_.triangles.push_back(
                {meshlet.draw, meshlet.instance, primitive, id, owner.setup_.plane(i)});
        }
    }

    TESSERA_INLINE void expect(std::size_t blocks) {
        end_packet();
        next_ = fragments_.room_for(blocks);
    }
    TESSERA_INLINE void sample(int /*triangle*/, int block, int sample, BlockMask covered, BlockFloat depth) {
        const BlockFloat stored =
            BlockFloat::load(depths_ + std::ptrdiff_t{block * Samples + sample} * block_pixels);
        next_->span.samples[sample] = std::uint16_t((covered & passes(test_, depth, stored)).bits());
    }
    TESSERA_INLINE void end_block(int triangle, int block) {
        next_->span.summarize(Samples);
        next_->span.block = std::uint16_t(block);
        next_->triangle = first_triangle_ + std::popcount(triangles_ & ((1U << triangle) - 1));
        next_ += next_->span.pixels != 0 ? 1 : 0;
    }
    TESSERA_INLINE void end_packet() { fragments_.keep(next_ - fragments_.end()); }

private:
    Buffer<Candidates::Fragment>& fragments_;
    const float* depths_;
    std::uint32_t triangles_;
    std::uint32_t first_triangle_;
    DepthTest test_;
    Candidates::Fragment* next_;
};

void Visibility::begin(const Pass& pass, const TileShape& shape, ShadeBatch& batch) {
    pass_ = &pass;
    shape_ = shape;
    batch_ = &batch;
    rasterized_ = 0;
    depth_.begin(shape, pass.setup().depth);
    log_.clear();
    candidates_.clear();
}

void Visibility::draw_opaque(const BinnedMeshlet& meshlet) {
    if (is_hidden(meshlet)) return;
    const Draw& draw = pass_->draws()[meshlet.draw];
    const bool plain = sorts_by_depth(draw) && can_be_hidden(draw) && draw.program->coverage == nullptr;
    if (plain && pass_->target_count() == 0) return rasterize<DepthSink>(meshlet);

    depth_.need_ids();
    const auto first = std::uint32_t(log_.wins.size());
    if (plain && draw.state.depth_test == DepthTest::closer_or_equal) {
        rasterize<WinSink>(meshlet);
    } else {
        rasterize<CandidateSink>(meshlet);
        commit_candidates(meshlet.draw);
    }
    if (log_.wins.size() > first)
        log_.runs.push_back({meshlet.draw, meshlet.instance, first, std::uint32_t(log_.wins.size())});
}

void Visibility::draw_blended(const BinnedMeshlet& meshlet) {
    if (is_hidden(meshlet)) return;
    const std::size_t first = candidates_.fragments.size();
    rasterize<CandidateSink>(meshlet);
    cut_out(meshlet.draw, first);
}

bool Visibility::is_hidden(const BinnedMeshlet& meshlet) const {
    const Draw& draw = pass_->draws()[meshlet.draw];
    if (!can_be_hidden(draw) || draw.state.depth_bias != DepthBias{}) return false;
    const Rect rect = meshlet.rect().intersect(shape_.area);
    const glm::ivec2 first = (glm::ivec2(rect.x, rect.y) - shape_.corner) >> 2;
    const glm::ivec2 last = (glm::ivec2(rect.right(), rect.bottom()) - 1 - shape_.corner) >> 2;
    return depth_.hides(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1, meshlet.nearest);
}

template <template <int> class Sink>
void Visibility::rasterize(const BinnedMeshlet& meshlet) {
    const Draw& draw = pass_->draws()[meshlet.draw];
    const DrawWindow window(shape_, pass_->area_of(draw), pass_->projection().center);
    assembler_.start(*pass_, meshlet, window);
    for (TrianglePacket packet; assembler_.next(packet);) {
        const std::uint32_t lanes = set_up(packet, draw, meshlet.mirrored, window, shape_.samples, setup_);
        if (lanes == 0) continue;
        rasterized_ += std::popcount(lanes);
        switch (shape_.samples) {
            case 1: rasterize_packet<1, Sink<1>>(meshlet, lanes, window); break;
            case 4: rasterize_packet<4, Sink<4>>(meshlet, lanes, window); break;
            default: rasterize_packet<8, Sink<8>>(meshlet, lanes, window);
        }
        // Large cut-out triangles are settled early, so that they can hide the next.
        if (!draw.blends() && candidates_.fragments.size() > ShadeBatch::comfortable_pixels / block_pixels)
            commit_candidates(meshlet.draw);
    }
}

template <int Samples, class Sink>
[[gnu::noinline]] void Visibility::rasterize_packet(const BinnedMeshlet& meshlet, std::uint32_t lanes,
                                                    const DrawWindow& window) {
    const DepthTile* occluder = can_be_hidden(pass_->draws()[meshlet.draw]) ? &depth_ : nullptr;
    Sink sink(*this, meshlet, lanes);
    rasterizer_.draw<Samples>(setup_, lanes, shape_, window, occluder, sink);
    sink.end_packet();
}

void Visibility::cut_out(std::uint32_t draw, std::size_t first) {
    if (pass_->draws()[draw].program->coverage == nullptr) return;
    const std::span fragments(candidates_.fragments.begin() + first, candidates_.fragments.end());
    batch_->clear();
    ShadeBatch::Writer writer = batch_->open(fragments.size());
    for (Candidates::Fragment& fragment : fragments) candidates_.add_to(writer, fragment);
    batch_->close(writer);
    batch_->run(draw, ShadeBatch::Function::coverage);

    candidates_.fragments.resize(first);
    for (Candidates::Fragment fragment : fragments) {
        Span& span = fragment.span;
        const simd::Expander<simd::Parts<block_pixels>> expand(span.pixels);
        const auto covered = std::uint16_t((expand(batch_->planes_of(0) + span.first_pixel) > 0).bits());
        for (int sample = 0; sample < shape_.samples; ++sample) span.samples[sample] &= covered;
        span.summarize(shape_.samples);
        if (span.pixels != 0) candidates_.fragments.push_back(fragment);
    }
}

void Visibility::commit_candidates(std::uint32_t draw) {
    cut_out(draw, 0);
    for (const Candidates::Fragment& fragment : candidates_.fragments) {
        const bool won = commit(fragment, pass_->draws()[draw]);
        *log_.wins.room_for(1) = {candidates_.triangles[fragment.triangle].primitive, fragment.span.block};
        log_.wins.keep(won ? 1 : 0);
    }
    candidates_.clear();
}

void Visibility::write_candidate_depths() {
    depth_.need_ids();
    for (const Candidates::Fragment& fragment : candidates_.fragments) {
        commit(fragment, pass_->draws()[candidates_.triangles[fragment.triangle].draw]);
    }
}

// Gives the result of drawing in the order submitted, whatever the order really is.
bool Visibility::commit(const Candidates::Fragment& fragment, const Draw& draw) {
    const Candidates::Triangle& triangle = candidates_.triangles[fragment.triangle];
    const DepthTest test = draw.state.depth_test;
    const glm::ivec2 corner = shape_.corner_of(fragment.span.block) - shape_.corner;
    BlockMask won = false;
    for (int sample = 0; sample < shape_.samples; ++sample) {
        const std::size_t at = depth_.offset_of(fragment.span.block, sample);
        const BlockFloat depth = triangle.plane.over_block(corner, shape_.samples, sample);
        const BlockFloat depth_before = BlockFloat::load(depth_.depths() + at);
        const BlockInt id_before = BlockInt::load(depth_.ids() + at);
        BlockMask wins = id_before < triangle.id;
        if (sorts_by_depth(draw)) {
            const BlockMask wins_tie = accepts(test, DepthTest::equal) ? wins : id_before > triangle.id;
            wins = (accepts(test, DepthTest::closer) ? depth > depth_before : depth < depth_before) |
                   ((depth == depth_before) & wins_tie);
        }
        wins &= BlockMask::from_bits(fragment.span.samples[sample]);
        if (draw.writes_depth()) select(wins, depth, depth_before).store(depth_.depths() + at);
        select(wins, BlockInt(triangle.id), id_before).store(depth_.ids() + at);
        won |= wins;
    }
    return any(won);
}

}  // namespace tessera::detail::inline TESSERA_ISA
