// Rasterizes meshlets into a tile's visibility buffer, and logs which blocks each triangle won,
// so that shading finds its pixels triangle by triangle without sorting them.
#pragma once

#include "pipeline/depth_tile.hpp"
#include "pipeline/rasterizer.hpp"
#include "pipeline/shade_batch.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The blocks in which each triangle was nearest when it was drawn. Later ones may have covered them.
struct WinLog {
    struct Win {
        /// With back_facing_bit.
        std::int32_t primitive;
        std::int32_t block;
    };
    /// Consecutive wins of one instance. A triangle's wins lie together.
    struct Run {
        std::uint32_t draw, instance;
        std::uint32_t first, end;
    };

    Buffer<Run> runs;
    Buffer<Win> wins;

    void clear();
};

/// Spans that passed the depth test but have changed nothing yet: they wait for a coverage function,
/// an unusual depth rule, or blending.
struct Candidates {
    struct Triangle {
        std::uint32_t draw, instance;
        std::int32_t primitive;
        std::int32_t id;
        DepthPlane plane;
    };
    struct Fragment {
        Span span;
        std::uint32_t triangle;
    };

    Buffer<Triangle> triangles;
    Buffer<Fragment> fragments;

    void clear();
    TESSERA_INLINE void add_to(ShadeBatch::Writer& batch, Fragment& fragment) const {
        const Triangle& triangle = triangles[fragment.triangle];
        batch.add(triangle.id, triangle.primitive, triangle.instance, fragment.span);
    }
};

/// The id of an instance's first primitive.
inline std::int32_t first_id_of(const Draw& draw, std::uint32_t instance) {
    return DepthTile::id_of(draw.first_number + instance * draw.primitives_per_instance);
}

class Visibility {
public:
    void begin(const Pass& pass, const TileShape& shape, ShadeBatch& batch);

    /// Tests and updates the buffer.
    void draw_opaque(const BinnedMeshlet& meshlet);
    /// Only tests, and adds what passes to `candidates`.
    void draw_blended(const BinnedMeshlet& meshlet);
    /// Writes the candidates' depths, where they pass the test.
    void write_candidate_depths();

    [[nodiscard]] DepthTile& depth() { return depth_; }
    [[nodiscard]] WinLog& log() { return log_; }
    [[nodiscard]] Candidates& candidates() { return candidates_; }
    [[nodiscard]] std::uint64_t triangles_rasterized() const { return rasterized_; }

private:
    template <int Samples>
    class DepthSink;
    template <int Samples>
    class WinSink;
    template <int Samples>
    class CandidateSink;

    [[nodiscard]] bool is_hidden(const BinnedMeshlet& meshlet) const;
    template <template <int> class Sink>
    void rasterize(const BinnedMeshlet& meshlet);
    template <int Samples, class Sink>
    void rasterize_packet(const BinnedMeshlet& meshlet, std::uint32_t lanes, const DrawWindow& window);

    /// Runs the coverage function, if any, on the candidates from `first` on.
    void cut_out(std::uint32_t draw, std::size_t first);
    /// Lets opaque candidates into the buffer, and forgets them.
    void commit_candidates(std::uint32_t draw);
    /// Updates the buffer under any depth rule. Returns whether a sample was won.
    bool commit(const Candidates::Fragment& fragment, const Draw& draw);

    const Pass* pass_ = nullptr;
    TileShape shape_;
    ShadeBatch* batch_ = nullptr;
    DepthTile depth_;
    WinLog log_;
    Candidates candidates_;
    Assembler assembler_;
    TriangleSetup setup_{};
    PerTriangle<std::int32_t> setup_ids_{};
    Rasterizer rasterizer_;
    std::uint64_t rasterized_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
