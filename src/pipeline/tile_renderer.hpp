#pragma once

#include <chrono>

#include "pipeline/blending.hpp"
#include "pipeline/forward.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The tile stage: takes one tile from its meshlets to finished pixels, in memory that one worker reuses.
class TileRenderer {
public:
    /// The list that `render` draws.
    [[nodiscard]] Buffer<BinnedMeshlet>& meshlets() { return meshlets_; }

    /// Writes the tile's part of the pass's targets, unless it is asked for `reports`. Adds to `stats`.
    void render(const Pass& pass, const TileShape& shape, PassStats& stats,
                std::vector<FragmentReport>* reports = nullptr);

private:
    using Clock = std::chrono::steady_clock;

    void begin_colors();
    /// Draws one group's meshlets by the group's DrawPath.
    void draw_group(std::span<BinnedMeshlet> group);
    void draw_in_order(std::span<BinnedMeshlet> group);
    void draw_in_any_order(std::span<BinnedMeshlet> group);
    void draw_blended(std::span<BinnedMeshlet> group);
    std::span<const BinnedMeshlet> nearest_first(std::span<const BinnedMeshlet> group);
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

    Buffer<BinnedMeshlet> meshlets_;
    Buckets<BinnedMeshlet> by_depth_;
    Visibility visibility_;
    ShadeBatch batch_;
    Buffer<Span> spans_;
    Blender blender_;
    TileColors colors_;
    ForwardRenderer forward_{visibility_, batch_, colors_};
};

}  // namespace tessera::detail::inline TESSERA_ISA
