#pragma once

#include <chrono>

#include "pipeline/annotation_tile.hpp"
#include "pipeline/blending.hpp"
#include "pipeline/forward.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A tile as it stood in a rehearsal, once the opaque draws with which the pass begins had been rasterized.
struct RehearsedTile {
    /// If false there were none, and `depth` and `log` mean nothing.
    bool has_opaque = false;
    DepthTile depth;
    WinLog log;
    Buffer<BinnedMeshlet> later_meshlets;
};

/// What sets one run over a tile apart from a plain one.
struct TileOptions {
    /// The pass's depth reads near the tile.
    std::span<const DepthRead> reads;
    /// With either of these two, the targets are left alone.
    std::vector<FragmentReport>* reports = nullptr;
    RehearsedTile* rehearse_into = nullptr;
    /// Takes the place of the list of meshlets.
    const RehearsedTile* rehearsed = nullptr;
};

/// The tile stage: takes one tile from its meshlets to finished pixels, in memory that one worker reuses.
class TileRenderer {
public:
    /// The list that `render` draws.
    [[nodiscard]] Buffer<BinnedMeshlet>& meshlets() { return meshlets_; }

    /// Writes the tile's part of the pass's targets, and adds to `stats`.
    void render(const Pass& pass, const TileShape& shape, PassStats& stats, const TileOptions& options);

private:
    using Clock = std::chrono::steady_clock;

    void begin_colors();
    void draw_groups(const TileOptions& options);
    /// Draws the pass's first group if it is plain and opaque, as it nearly always is. Returns the other
    /// meshlets.
    std::span<BinnedMeshlet> draw_leading_opaque();
    /// Draws one group's meshlets by the group's DrawPath.
    void draw_group(std::span<BinnedMeshlet> group);
    void draw_in_order(std::span<BinnedMeshlet> group);
    void draw_in_any_order(std::span<BinnedMeshlet> group);
    void draw_deferred(std::span<BinnedMeshlet> sorted);
    void draw_blended(std::span<BinnedMeshlet> group);
    std::span<BinnedMeshlet> nearest_first(std::span<const BinnedMeshlet> group);
    /// Shades each sample that the visibility buffer gives to a logged triangle.
    void shade_deferred();
    template <int Samples>
    void add_visible_spans(const WinLog::Run& run);
    void shade_batch(std::uint32_t draw);
    void write_targets(bool has_buffers);
    /// Adds the time since the last call to a stage.
    void charge(double PassStats::*stage);

    const Pass* pass_ = nullptr;
    TileShape shape_;
    PassStats* stats_ = nullptr;
    Clock::time_point last_charged_;
    bool is_rehearsal_ = false;

    Buffer<BinnedMeshlet> meshlets_;
    Buckets<BinnedMeshlet> by_depth_;
    Visibility visibility_;
    ShadeBatch batch_;
    Buffer<Span> spans_;
    Blender blender_;
    TileColors colors_;
    AnnotationTile annotations_;
    ForwardRenderer forward_{visibility_, batch_, colors_};
};

}  // namespace tessera::detail::inline TESSERA_ISA
