// Primitive assembly: turns one meshlet into packets of screen-space triangles that may cover a sample of
// one tile.
#pragma once

#include <utility>

#include "pipeline/binning.hpp"
#include "pipeline/clipping.hpp"
#include "pipeline/read_tile.hpp"
#include "pipeline/sample_grid.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Triangles are set up as many at a time as a block has pixels, so that both use the same packet types.
inline constexpr int setup_lanes = block_pixels;

/// A triangle is *small* if its bounding box is at most this many samples wide and high.
inline constexpr int small_box_bits = 2;
inline constexpr int small_box_size = 1 << small_box_bits;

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
    /// With `reads`, which must have been narrowed to this meshlet, it also drops those that no read can
    /// meet.
    void start(const Pass& pass, const BinnedMeshlet& binned, const TileScissor& scissor,
               const ReadTile* reads);
    /// Whether enough of the plain triangles are small to be worth a `sift`.
    [[nodiscard]] bool has_many_small() const { return 3 * small_count_ > 2 * plain_.count; }
    /// Offers the plain triangles to `draw(const TrianglePacket&)`, which returns a bit for each that is to
    /// remain.
    template <class DrawSome>
    TESSERA_INLINE void sift(DrawSome draw) {
        TrianglePacket packet;
        for (int first = 0, count = std::exchange(plain_.count, 0); first < count; first += setup_lanes) {
            const BlockInt corners = BlockInt::load(&plain_.corners[first]);
            fetch_plain(first, packet);
            packet.count = count - first;
            if (const std::uint32_t remaining = draw(packet); remaining != 0)
                plain_.append(corners, packet.primitive, remaining);
        }
    }
    /// Hands out the remaining triangles. Returns false when there are no more.
    bool next(TrianglePacket& packet);

private:
    /// A meshlet's primitives, as MeshletLayout stores them, with room to write a whole packet at the end.
    struct PrimitiveList {
        std::array<std::int32_t, Meshlet::max_primitives + setup_lanes> corners{}, primitives{};
        int count = 0;

        TESSERA_INLINE void append(BlockInt packed_corners, BlockInt primitive, std::uint32_t lanes) {
            simd::compress_store(packed_corners, lanes, &corners[count]);
            simd::compress_store(primitive, lanes, &primitives[count]);
            count += std::popcount(lanes);
        }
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
    void classify_primitives(const MeshletLayout& layout, const Meshlet& meshlet, const TileScissor& scissor,
                             const ReadTile* reads);
    /// Fills in all but the packet's count.
    void fetch_plain(int first, TrianglePacket& packet) const;
    void find_grid_lines(int vertex_count, const TileScissor& scissor, PerVertex& lines) const;
    void find_outcodes(int vertex_count, const TileScissor& scissor, PerVertex& outcodes) const;

    MeshletVertices vertices_{};
    ProjectedVertices projected_{};
    const Draw* draw_ = nullptr;
    PrimitiveList plain_, polygons_;
    FanList fans_;
    int small_count_ = 0;
    /// How many of each list `next` has handed out.
    int next_plain_ = 0;
    int next_fan_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
