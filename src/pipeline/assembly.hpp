// Primitive assembly: turns one meshlet into packets of screen-space triangles that may cover a sample of
// one tile.
#pragma once

#include "pipeline/binning.hpp"
#include "pipeline/clipping.hpp"
#include "pipeline/sample_grid.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Triangles are set up as many at a time as a block has pixels, so that both use the same packet types.
inline constexpr int setup_lanes = block_pixels;

/// Up to 16 triangles, one in each lane.
struct TrianglePacket {
    /// For each corner: its position in screen space, not yet snapped, and its depth.
    std::array<BlockFloat, 3> x, y, z;
    /// The index in its mesh of the primitive that the triangle is, or is a piece of.
    BlockInt primitive;
    /// Lanes from this one on hold junk. It is above 16 while more packets follow.
    int count;
};

/// Nearly all primitives are *plain*: triangles that need no clipping, which stay in lanes throughout.
/// The others (lines, points, and triangles past the near plane or the guard band) become convex *polygons*,
/// one at a time, and each polygon is cut into a fan of triangles.
class Assembler {
public:
    /// Runs the vertex function for positions alone, and drops the primitives that can cover no sample.
    void start(const Pass& pass, const BinnedMeshlet& binned, const TileScissor& scissor);
    /// Hands out the remaining triangles. Returns false when there are no more.
    bool next(TrianglePacket& packet);

private:
    /// A meshlet's primitives, as MeshletLayout stores them, with room to write a whole packet at the end.
    struct PrimitiveList {
        std::array<std::int32_t, Meshlet::max_primitives + setup_lanes> corners{}, primitives{};
        int count = 0;

        void append(BlockInt packed_corners, BlockInt primitive, BlockMask lanes);
    };
    /// The triangles that polygons were cut into, with room to read a whole packet at the end.
    struct FanList {
        static constexpr int capacity = Meshlet::max_primitives * (Polygon::max_corners - 2) + setup_lanes;

        /// By corner, then by triangle.
        std::array<std::array<float, capacity>, 3> x{}, y{}, z{};
        std::array<std::int32_t, capacity> primitives{};
        int count = 0;

        void append(const Polygon& polygon, std::int32_t primitive);
    };
    struct alignas(64) PerVertex : std::array<std::int32_t, Meshlet::max_vertices> {};

    /// Fills `plain_` and `polygons_`.
    void classify_primitives(const MeshletLayout& layout, const Meshlet& meshlet, const TileScissor& scissor);
    void find_grid_lines(int vertex_count, const TileScissor& scissor, PerVertex& lines) const;
    void find_outcodes(int vertex_count, const TileScissor& scissor, PerVertex& outcodes) const;

    MeshletVertices vertices_{};
    ProjectedVertices projected_{};
    const Draw* draw_ = nullptr;
    PrimitiveList plain_, polygons_;
    FanList fans_;
    /// How many of each list `next` has handed out.
    int next_plain_ = 0;
    int next_fan_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
