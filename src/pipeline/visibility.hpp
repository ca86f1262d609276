// Decides which primitive shows at each sample of a tile, before anything is shaded.
//
// Meshlets arrive roughly nearest first, not in the order in which they were submitted. Every rule here gives
// the result that the submitted order would, by comparing primitive ids, which count up in that order.
#pragma once

#include "pipeline/rasterizer.hpp"
#include "pipeline/sample_sinks.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class Visibility {
public:
    /// Starts a tile. Coverage functions run in `batch`. `reads` holds the pass's depth reads near it, if it
    /// has any.
    void begin(const Pass& pass, const TileShape& shape, ShadeBatch& batch, std::span<const DepthRead> reads);
    /// Writes the tile's part of the depth and stencil targets.
    void store();

    /// Whether everything drawn so far hides the meshlet's whole rectangle.
    [[nodiscard]] bool is_occluded(const BinnedMeshlet& meshlet) const;
    /// Tests a meshlet against the visibility buffer, updates that, and logs the blocks that it wins.
    void draw_deferred(const BinnedMeshlet& meshlet);
    /// Only tests a meshlet, and adds what passes to the candidates.
    void collect_candidates(const BinnedMeshlet& meshlet);
    /// For DrawPath::stencil_count.
    void count_in_stencil(const BinnedMeshlet& meshlet);
    /// Writes the candidates' depths, where they pass the test.
    void write_candidate_depths();

    [[nodiscard]] TileBuffers& buffers() { return tile_; }
    [[nodiscard]] DepthTile& depth() { return tile_.depth; }
    [[nodiscard]] WinLog& log() { return tile_.log; }
    [[nodiscard]] Candidates& candidates() { return tile_.candidates; }
    [[nodiscard]] std::uint64_t triangles_rasterized() const { return rasterized_; }

private:
    /// Assembles, sets up and rasterizes a meshlet into one of the classes in sample_sinks.hpp.
    template <template <int> class Sink>
    void rasterize(const BinnedMeshlet& meshlet);
    template <class Sink>
    void rasterize_small_triangles(const BinnedMeshlet& meshlet, const TileScissor& scissor);
    template <int Samples, class Sink>
    void rasterize_packet(const SinkInput& input, const TileScissor& scissor);

    /// Runs the draw's coverage function, if any, on the candidates from `first` on, and drops what it cuts
    /// out.
    void apply_coverage(std::uint32_t draw, std::size_t first);
    /// Lets a draw's opaque candidates into the visibility buffer, and forgets them.
    void commit_candidates(std::uint32_t draw);

    [[nodiscard]] bool has_reads() const { return pass_->setup().depth_reads.has_value(); }

    const Pass* pass_ = nullptr;
    ShadeBatch* batch_ = nullptr;
    TileBuffers tile_;
    ReadTile reads_;
    Assembler assembler_;
    SampleList small_samples_{};
    TriangleSetup setup_{};
    Rasterizer rasterizer_;
    std::uint64_t rasterized_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
