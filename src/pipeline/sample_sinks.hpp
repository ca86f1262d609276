// The ways to use the samples that the rasterizer finds. Each class is a SampleSink (see rasterizer.hpp) that
// lives for one packet of triangles, and is inlined into the rasterizer's innermost loop.
//
// None of them branches on whether a block had any sample, which the processor could not predict. They write
// their record for every block, and advance past it only if it is wanted.
#pragma once

#include "pipeline/candidates.hpp"
#include "pipeline/depth_rules.hpp"
#include "pipeline/packed_words.hpp"
#include "pipeline/small_triangles.hpp"
#include "pipeline/stencil_rules.hpp"
#include "pipeline/stencil_tile.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The buffers of one tile that sinks write.
struct TileBuffers {
    TileShape shape;
    DepthTile depth;
    StencilTile stencil;
    WinLog log;
    Candidates candidates;
    /// The ids of the triangles in the current packet.
    PerTriangle<std::int32_t> packet_ids{};
};

/// The packet of triangles that a sink serves.
struct SinkInput {
    const Draw& draw;
    const BinnedMeshlet& meshlet;
    const TriangleSetup& setup;
    /// A bit for each lane of `setup` that is drawn.
    std::uint32_t triangles;
};

/// `select` for one value or a packet. For one value it is arithmetic, which the compiler will not turn into
/// a branch.
TESSERA_INLINE std::int32_t choose(bool condition, std::int32_t yes, std::int32_t no) {
    return no ^ ((no ^ yes) & -int{condition});
}
TESSERA_INLINE BlockInt choose(BlockMask condition, BlockInt yes, BlockInt no) {
    return select(condition, yes, no);
}

/// Keeps the nearest depth and nothing else, for shadow maps and other draws that shade nothing.
template <int Samples>
class DepthSink {
public:
    DepthSink(TileBuffers& tile, const SinkInput& /*input*/) : depths_(tile.depth.depths()) {}

    TESSERA_INLINE void reserve(std::size_t /*blocks*/) {}
    TESSERA_INLINE void add_sample(int /*triangle*/, int block, int sample, BlockMask covered,
                                   BlockFloat depth) {
        float* stored = depths_ + sample_index(block, Samples, sample);
        const BlockFloat before = BlockFloat::load(stored);
        select(covered, max(depth, before), before).store(stored);
    }
    TESSERA_INLINE void end_block(int /*triangle*/, int /*block*/) {}
    TESSERA_INLINE void end_packet() {}

    /// Takes the samples of small triangles instead.
    TESSERA_INLINE static void add_list(TileBuffers& tile, std::int32_t /*first_id*/,
                                        const SampleList& list) {
        float* const depths = tile.depth.depths();
        for (int i = 0; i < list.count; ++i) {
            float& stored = depths[low_half(list.places[i])];
            stored = std::max(stored, list.depths[i]);
        }
    }

private:
    float* depths_;
};

/// Fills the visibility buffer by the usual rule: the nearest surface wins, and among equally near ones the
/// last submitted, which has the greatest id. The result is so the same in whatever order triangles arrive.
template <int Samples>
class VisibilitySink {
public:
    VisibilitySink(TileBuffers& tile, const SinkInput& input)
        : wins_(tile.log.wins),
          depths_(tile.depth.depths()),
          stored_ids_(tile.depth.ids()),
          primitives_(input.setup.primitive.data()),
          ids_(tile.packet_ids.data()),
          next_(wins_.end()) {
        const std::int32_t first_id = first_id_of(input.draw, input.meshlet.instance);
        (without_facing(BlockInt::load(primitives_)) + first_id).store(tile.packet_ids.data());
    }

    TESSERA_INLINE void reserve(std::size_t blocks) {
        end_packet();
        next_ = wins_.room_for(blocks);
    }
    TESSERA_INLINE void add_sample(int triangle, int block, int sample, BlockMask covered, BlockFloat depth) {
        if (sample == 0) id_ = ids_[triangle];
        const std::ptrdiff_t at = sample_index(block, Samples, sample);
        const BlockFloat depth_before = BlockFloat::load(depths_ + at);
        const BlockInt id_before = BlockInt::load(stored_ids_ + at);

        const BlockMask wins = covered & beats(as_int(depth), id_, as_int(depth_before), id_before);
        select(wins, depth, depth_before).store(depths_ + at);
        select(wins, id_, id_before).store(stored_ids_ + at);
        won_ = sample == 0 ? wins : won_ | wins;
    }
    TESSERA_INLINE void end_block(int triangle, int block) {
        *next_ = {primitives_[triangle], block};
        next_ += any(won_) ? 1 : 0;
    }
    TESSERA_INLINE void end_packet() { wins_.keep(next_ - wins_.end()); }

    /// Takes the samples of small triangles instead.
    TESSERA_INLINE static void add_list(TileBuffers& tile, std::int32_t first_id, const SampleList& list) {
        (without_facing(BlockInt::load(list.primitive.data())) + first_id).store(tile.packet_ids.data());
        float* const depths = tile.depth.depths();
        std::int32_t* const ids = tile.depth.ids();
        std::uint64_t slots_won = 0;
        for (int i = 0, count = list.count; i < count; ++i) {
            const int at = low_half(list.places[i]);
            const int slot = high_half(list.places[i]);
            const std::int32_t id = tile.packet_ids[SampleList::triangle_of(slot)];
            const auto depth = std::bit_cast<std::int32_t>(list.depths[i]);
            const auto depth_before = std::bit_cast<std::int32_t>(depths[at]);
            const bool wins = beats(depth, id, depth_before, ids[at]);
            depths[at] = std::bit_cast<float>(choose(wins, depth, depth_before));
            ids[at] = choose(wins, id, ids[at]);
            slots_won |= std::uint64_t{wins} << slot;
        }
        WinLog::Win* next = tile.log.wins.room_for(std::popcount(slots_won));
        tile.log.wins.keep(std::popcount(slots_won));
        for (const int slot : SetBits(slots_won))
            *next++ = {list.primitive[SampleList::triangle_of(slot)], list.block_of(slot, tile.shape)};
    }

private:
    /// The depths are the bits of floats. Those that are not negative are in the same order as integers, and
    /// a negative depth is a negative integer, which loses. So adding 1 to the later primitive's depth turns
    /// "closer, or equal and later" into one comparison.
    template <class Ints>
    TESSERA_INLINE static auto beats(Ints depth, Ints id, Ints depth_before, Ints id_before) {
        return choose(id_before < id, depth + 1, depth) > depth_before;
    }

    /// The current triangle's id, and the pixels of the current block in which it has won a sample.
    BlockInt id_ = 0;
    BlockMask won_ = false;
    Buffer<WinLog::Win>& wins_;
    float* depths_;
    std::int32_t* stored_ids_;
    const std::int32_t* primitives_;
    const std::int32_t* ids_;
    WinLog::Win* next_;
};

/// Counts surfaces in the stencil and changes nothing else, as shadow volumes do.
template <int Samples>
class StencilCountSink {
public:
    StencilCountSink(TileBuffers& tile, const SinkInput& input)
        : depths_(tile.depth.depths()),
          values_(tile.stencil.values()),
          primitives_(input.setup.primitive.data()),
          test_(input.draw.state.depth_test) {
        const auto& [front, back] = input.draw.merger->stencil;
        front_steps_ = {step_of(front.pass), step_of(front.depth_fail)};
        back_steps_ = {step_of(back.pass), step_of(back.depth_fail)};
        saturates_ = saturates(front.pass) || saturates(front.depth_fail) || saturates(back.pass) ||
                     saturates(back.depth_fail);
    }

    TESSERA_INLINE void reserve(std::size_t /*blocks*/) {}
    TESSERA_INLINE void add_sample(int triangle, int block, int sample, BlockMask covered, BlockFloat depth) {
        if (sample == 0) {
            const BlockMask is_front = BlockInt(primitives_[triangle]) > -1;
            pass_step_ = select(is_front, BlockInt(front_steps_.pass), BlockInt(back_steps_.pass));
            fail_step_ =
                select(is_front, BlockInt(front_steps_.depth_fail), BlockInt(back_steps_.depth_fail));
        }
        const std::ptrdiff_t at = sample_index(block, Samples, sample);
        const BlockMask depth_passes = passes(test_, depth, BlockFloat::load(depths_ + at));
        const BlockInt before = BlockInt::load(values_ + at);
        const BlockInt sum = before + select(depth_passes, pass_step_, fail_step_);
        const BlockInt after = saturates_ ? clamp(sum, 0, max_stencil) : sum & max_stencil;
        // A sample beyond the far plane is clipped, which is not the same as failing the depth test.
        select(covered & (depth >= 0), after, before).store(values_ + at);
    }
    TESSERA_INLINE void end_block(int /*triangle*/, int /*block*/) {}
    TESSERA_INLINE void end_packet() {}

private:
    struct Steps {
        int pass, depth_fail;
    };

    /// What the current triangle adds where it passes the depth test, and where it fails.
    BlockInt pass_step_ = 0, fail_step_ = 0;
    const float* depths_;
    std::int32_t* values_;
    const std::int32_t* primitives_;
    DepthTest test_;
    Steps front_steps_{}, back_steps_{};
    bool saturates_;
};

/// Changes no sample, but lists those that pass the draw's early depth test as candidates.
template <int Samples>
class CandidateSink {
public:
    CandidateSink(TileBuffers& tile, const SinkInput& input)
        : fragments_(tile.candidates.fragments),
          depths_(tile.depth.depths()),
          lanes_(input.triangles),
          first_triangle_(std::uint32_t(tile.candidates.triangles.size())),
          test_(input.draw.early_test),
          next_(fragments_.end()) {
        const std::int32_t first_id = first_id_of(input.draw, input.meshlet.instance);
        for (const int lane : SetBits(lanes_)) {
            const std::int32_t primitive = input.setup.primitive[lane];
            tile.candidates.triangles.push_back(
                {input.meshlet.draw, input.meshlet.instance, primitive, first_id + without_facing(primitive),
                 input.setup.depth_plane_of(lane), input.draw.program->depth_source});
        }
    }

    TESSERA_INLINE void reserve(std::size_t blocks) {
        end_packet();
        next_ = fragments_.room_for(blocks);
    }
    TESSERA_INLINE void add_sample(int /*triangle*/, int block, int sample, BlockMask covered,
                                   BlockFloat depth) {
        const BlockFloat stored = BlockFloat::load(depths_ + sample_index(block, Samples, sample));
        next_->span.samples[sample] = std::uint16_t((covered & passes(test_, depth, stored)).bits());
    }
    TESSERA_INLINE void end_block(int triangle, int block) {
        next_->span.summarize(Samples);
        next_->span.block = std::uint16_t(block);
        // Only the lanes that are drawn were added to the list of triangles.
        const std::uint32_t earlier_lanes = lanes_ & ((1U << triangle) - 1);
        next_->triangle = first_triangle_ + std::popcount(earlier_lanes);
        next_ += next_->span.pixels != 0 ? 1 : 0;
    }
    TESSERA_INLINE void end_packet() { fragments_.keep(next_ - fragments_.end()); }

private:
    Buffer<Candidates::Fragment>& fragments_;
    const float* depths_;
    std::uint32_t lanes_;
    std::uint32_t first_triangle_;
    DepthTest test_;
    Candidates::Fragment* next_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
