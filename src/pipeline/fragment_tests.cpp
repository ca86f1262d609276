#include "pipeline/fragment_tests.hpp"

namespace tessera::detail::inline TESSERA_ISA {

[[gnu::flatten]] void take_shader_verdicts(TileBuffers& tile, Candidates::Fragment& fragment,
                                           const Draw& draw, const ShadeBatch& batch) {
    const Program& program = *draw.program;
    Span& span = fragment.span;
    if (program.depth_source != DepthSource::triangle) {
        const BlockFloat depth = span.unpack(batch.plane(depth_plane(program.output_count)));
        tile.candidates.set_shader_depth(fragment, clamp(depth, 0, 1));
    }
    if (program.discards) {
        const BlockMask kept = span.unpack(batch.plane(kept_plane(program.output_count))) > 0;
        span.narrow(tile.shape.samples, [&](int /*sample*/, BlockMask /*covered*/) { return kept; });
    }
}

[[gnu::flatten]] void test_shader_depth(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw) {
    if (draw.program->depth_source == DepthSource::triangle) return;
    const DepthTest test = unordered_test_of(draw);
    fragment.span.narrow(tile.shape.samples, [&](int sample, BlockMask /*covered*/) {
        const float* stored = tile.depth.depths() + tile.depth.offset_of(fragment.span.block, sample);
        return passes(test, tile.candidates.depth_of(fragment, tile.shape, sample), BlockFloat::load(stored));
    });
}

[[gnu::flatten]] bool commit_in_any_order(TileBuffers& tile, Candidates::Fragment& fragment,
                                          const Draw& draw) {
    const std::int32_t id = tile.candidates.triangles[fragment.triangle].id;
    const DepthTest test = draw.state.depth_test;
    return fragment.span.narrow(tile.shape.samples, [&](int sample, BlockMask covered) {
        const std::size_t at = tile.depth.offset_of(fragment.span.block, sample);
        const BlockFloat depth = tile.candidates.depth_of(fragment, tile.shape, sample);
        const BlockFloat depth_before = BlockFloat::load(tile.depth.depths() + at);
        const BlockInt id_before = BlockInt::load(tile.depth.ids() + at);

        // Compare it with the primitive that holds the sample now, as if the two had been drawn in order.
        const BlockMask is_later = id_before < id;
        BlockMask wins = is_later;
        if (competes_by_depth(draw)) {
            const BlockMask is_ahead =
                accepts(test, DepthTest::closer) ? depth > depth_before : depth < depth_before;
            const BlockMask wins_tie = accepts(test, DepthTest::equal) ? is_later : id_before > id;
            wins = is_ahead | ((depth == depth_before) & wins_tie);
        }
        wins &= covered;

        if (draw.writes_depth) select(wins, depth, depth_before).store(tile.depth.depths() + at);
        select(wins, BlockInt(id), id_before).store(tile.depth.ids() + at);
        return wins;
    });
}

[[gnu::flatten]] bool commit_in_order(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw) {
    const Stencil stencil =
        draw.merger->stencil[side_of(tile.candidates.triangles[fragment.triangle].primitive)];
    std::int32_t* const values = stencil != Stencil{} ? tile.stencil.values() : nullptr;
    return fragment.span.narrow(tile.shape.samples, [&](int sample, BlockMask covered) {
        const std::size_t at = tile.depth.offset_of(fragment.span.block, sample);
        const BlockFloat depth = tile.candidates.depth_of(fragment, tile.shape, sample);
        const BlockFloat depth_before = BlockFloat::load(tile.depth.depths() + at);
        const BlockMask depth_passes = passes(draw.state.depth_test, depth, depth_before);
        BlockMask wins = covered & depth_passes;
        if (values != nullptr) {
            const BlockInt before = BlockInt::load(values + at);
            const BlockMask stencil_passes = passes(stencil, before);
            select(covered, updated(stencil, before, stencil_passes, depth_passes), before)
                .store(values + at);
            wins &= stencil_passes;
        }
        if (draw.writes_depth) select(wins, depth, depth_before).store(tile.depth.depths() + at);
        return wins;
    });
}

void claim_samples(TileBuffers& tile, const Candidates::Fragment& fragment) {
    const Candidates::Triangle& triangle = tile.candidates.triangles[fragment.triangle];
    tile.depth.need_ids();
    for (int sample = 0; sample < tile.shape.samples; ++sample) {
        std::int32_t* ids = tile.depth.ids() + tile.depth.offset_of(fragment.span.block, sample);
        const BlockMask won = BlockMask::from_bits(fragment.span.samples[sample]);
        select(won, BlockInt(triangle.id), BlockInt::load(ids)).store(ids);
    }
    tile.log.append(triangle.draw, triangle.instance, {triangle.primitive, fragment.span.block});
}

}  // namespace tessera::detail::inline TESSERA_ISA
