#include "pipeline/visibility.hpp"

#include "pipeline/rasterizer.hpp"

namespace tessera::detail {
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
    triangles.clear();
    blocks.clear();
}

void Candidates::clear() {
    triangles.clear();
    fragments.clear();
}

/// Keeps the nearest depth, for passes that shade nothing.
template <int Samples>
class Visibility::DepthSink {
public:
    DepthSink(Visibility& owner, const BinnedMeshlet& /*meshlet*/) : depths_(owner.depth_.depths()) {}

    TESSERA_INLINE void begin_triangle(const TriangleSetup& /*setup*/, int /*index*/) {}
    TESSERA_INLINE void sample(int block, int sample, BlockMask covered, BlockFloat depth) {
        float* stored = depths_ + std::ptrdiff_t{block * Samples + sample} * block_pixels;
        const BlockFloat before = BlockFloat::load(stored);
        select(covered, max(depth, before), before).store(stored);
    }
    TESSERA_INLINE void end_block(int /*block*/) {}
    TESSERA_INLINE void end_triangle() {}
    TESSERA_INLINE void end_packet() {}

private:
    float* depths_;
};

/// The usual rule: the nearest wins, and among equals the last submitted. It logs without branching.
template <int Samples>
class Visibility::WinSink {
public:
    WinSink(Visibility& owner, const BinnedMeshlet& meshlet)
        : log_(owner.log_),
          depths_(owner.depth_.depths()),
          ids_(owner.depth_.ids()),
          first_id_(owner.first_id_of(meshlet)),
          next_triangle_(log_.triangles.room_for(setup_lanes)),
          block_count_(std::uint32_t(log_.blocks.size())),
          blocks_(log_.blocks.room_for(std::size_t{setup_lanes} * max_tile_blocks + 1) - block_count_) {}

    TESSERA_INLINE void begin_triangle(const TriangleSetup& setup, int index) {
        triangle_ = {setup.primitive[index], first_id_ + (setup.primitive[index] & ~back_facing_bit),
                     block_count_, 0};
    }
    TESSERA_INLINE void sample(int block, int sample, BlockMask covered, BlockFloat depth) {
        const std::ptrdiff_t at = std::ptrdiff_t{block * Samples + sample} * block_pixels;
        const BlockFloat depth_before = BlockFloat::load(depths_ + at);
        const BlockInt id_before = BlockInt::load(ids_ + at);
        // No stored depth is negative, so depths order as their bits do, and a later id settles a tie by one
        // step.
        const BlockInt bits = as_int(depth);
        const BlockMask wins =
            covered & (select(id_before < triangle_.id, bits + 1, bits) > as_int(depth_before));
        select(wins, depth, depth_before).store(depths_ + at);
        select(wins, BlockInt(triangle_.id), id_before).store(ids_ + at);
        won_ = sample == 0 ? wins : won_ | wins;
    }
    TESSERA_INLINE void end_block(int block) {
        blocks_[block_count_] = std::uint16_t(block);
        block_count_ += any(won_) ? 1 : 0;
    }
    TESSERA_INLINE void end_triangle() {
        triangle_.end_block = block_count_;
        *next_triangle_ = triangle_;
        next_triangle_ += triangle_.end_block != triangle_.first_block ? 1 : 0;
    }
    TESSERA_INLINE void end_packet() {
        log_.triangles.keep(next_triangle_ - log_.triangles.end());
        log_.blocks.resize(block_count_);
    }

private:
    WinLog& log_;
    float* depths_;
    std::int32_t* ids_;
    std::int32_t first_id_;
    WinLog::Triangle* next_triangle_;
    std::uint32_t block_count_;
    std::uint16_t* blocks_;
    WinLog::Triangle triangle_{};
    BlockMask won_ = false;
};

template <int Samples>
class Visibility::CandidateSink {
public:
    CandidateSink(Visibility& owner, const BinnedMeshlet& meshlet)
        : owner_(owner),
          meshlet_(meshlet),
          draw_(owner.pass_->draws()[meshlet.draw]),
          test_(draw_.state.depth_test) {
        // An equal depth may yet turn out to come from a later primitive of the same draw.
        if (sorts_by_depth(draw_) && !draw_.blends())
            test_ = DepthTest(unsigned(test_) | unsigned(DepthTest::equal));
    }

    TESSERA_INLINE void begin_triangle(const TriangleSetup& setup, int index) {
        Candidates& all = owner_.candidates_;
        const std::int32_t id = owner_.first_id_of(meshlet_) + (setup.primitive[index] & ~back_facing_bit);
        *all.triangles.room_for(1) = {meshlet_.draw, meshlet_.instance, setup.primitive[index], id,
                                      setup.plane(index)};
        next_ = all.fragments.room_for(max_tile_blocks + 1);
    }
    TESSERA_INLINE void sample(int block, int sample, BlockMask covered, BlockFloat depth) {
        const BlockFloat stored = BlockFloat::load(owner_.depth_.depths() +
                                                   std::ptrdiff_t{block * Samples + sample} * block_pixels);
        next_->span.samples[sample] = std::uint16_t((covered & passes(test_, depth, stored)).bits());
    }
    TESSERA_INLINE void end_block(int block) {
        next_->span.summarize(Samples);
        next_->span.block = std::uint16_t(block);
        next_->triangle = std::uint32_t(owner_.candidates_.triangles.size());
        next_ += next_->span.pixels != 0 ? 1 : 0;
    }
    TESSERA_INLINE void end_triangle() {
        Candidates& all = owner_.candidates_;
        all.triangles.keep(next_ != all.fragments.end() ? 1 : 0);
        all.fragments.keep(next_ - all.fragments.end());
        // Large cut-out triangles are settled one by one, so that each can hide the next.
        if (!draw_.blends() && all.fragments.size() > ShadeBatch::comfortable_pixels / block_pixels)
            owner_.commit_candidates(meshlet_.draw);
    }
    TESSERA_INLINE void end_packet() {}

private:
    Visibility& owner_;
    const BinnedMeshlet& meshlet_;
    const Draw& draw_;
    DepthTest test_;
    Candidates::Fragment* next_ = nullptr;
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
    const auto first_triangle = std::uint32_t(log_.triangles.size());
    if (plain && draw.state.depth_test == DepthTest::closer_or_equal) {
        rasterize<WinSink>(meshlet);
    } else {
        rasterize<CandidateSink>(meshlet);
        commit_candidates(meshlet.draw);
    }
    if (log_.triangles.size() > first_triangle) {
        log_.runs.push_back(
            {meshlet.draw, meshlet.instance, first_triangle, std::uint32_t(log_.triangles.size())});
    }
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

std::int32_t Visibility::first_id_of(const BinnedMeshlet& meshlet) const {
    const Draw& draw = pass_->draws()[meshlet.draw];
    return DepthTile::id_of(draw.first_number + meshlet.instance * draw.primitives_per_instance);
}

template <template <int> class Sink>
void Visibility::rasterize(const BinnedMeshlet& meshlet) {
    const Draw& draw = pass_->draws()[meshlet.draw];
    const DrawWindow window(shape_, pass_->area_of(draw), pass_->projection().center);
    assembler_.start(*pass_, meshlet, window);
    for (TrianglePacket packet; assembler_.next(packet);) {
        const std::uint32_t lanes = set_up(packet, draw, meshlet.mirrored, window, shape_.samples, setup_);
        rasterized_ += std::popcount(lanes);
        switch (shape_.samples) {
            case 1: rasterize_packet<1, Sink<1>>(meshlet, lanes, window); break;
            case 4: rasterize_packet<4, Sink<4>>(meshlet, lanes, window); break;
            default: rasterize_packet<8, Sink<8>>(meshlet, lanes, window);
        }
    }
}

template <int Samples, class Sink>
[[gnu::noinline]] void Visibility::rasterize_packet(const BinnedMeshlet& meshlet, std::uint32_t lanes,
                                                    const DrawWindow& window) {
    const bool tests_depth = can_be_hidden(pass_->draws()[meshlet.draw]);
    const EdgeTrim trim(window);
    const int row_shift = shape_.row_shift;
    Sink sink(*this, meshlet);
    for (; lanes != 0; lanes &= lanes - 1) {
        const int i = std::countr_zero(lanes);
        constexpr int blocks_worth_testing = 12;
        if (setup_.columns[i] * setup_.rows[i] >= blocks_worth_testing && tests_depth &&
            depth_.hides(setup_.column[i], setup_.row[i], setup_.columns[i], setup_.rows[i],
                         setup_.nearest[i])) {
            continue;
        }
        sink.begin_triangle(setup_, i);
        TriangleWalker<Samples>(setup_, i, row_shift, trim).walk(sink);
        sink.end_triangle();
    }
    sink.end_packet();
}

void Visibility::cut_out(std::uint32_t draw, std::size_t first) {
    if (pass_->draws()[draw].program->coverage == nullptr) return;
    const std::span fragments(candidates_.fragments.begin() + first, candidates_.fragments.end());
    batch_->clear();
    std::uint32_t last_triangle = no_triangle;
    for (Candidates::Fragment& fragment : fragments) candidates_.add_to(*batch_, fragment, last_triangle);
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
    std::uint32_t last_triangle = no_triangle;
    for (const Candidates::Fragment& fragment : candidates_.fragments) {
        if (!commit(fragment, pass_->draws()[draw])) continue;
        if (fragment.triangle != last_triangle) {
            last_triangle = fragment.triangle;
            const Candidates::Triangle& triangle = candidates_.triangles[last_triangle];
            log_.triangles.push_back({triangle.primitive, triangle.id, std::uint32_t(log_.blocks.size()), 0});
        }
        log_.blocks.push_back(fragment.span.block);
        log_.triangles.end()[-1].end_block = std::uint32_t(log_.blocks.size());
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
        const BlockFloat depth = triangle.plane.over_block(corner, sample_offset(shape_.samples, sample));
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

}  // namespace tessera::detail
