// Turns one meshlet into packets of screen-space triangles that may cover a sample of one tile.
#pragma once

#include "pipeline/binning.hpp"
#include "pipeline/clipping.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Triangles are set up as many at a time as a block has pixels.
inline constexpr int setup_lanes = block_pixels;

struct TrianglePacket {
    std::array<BlockFloat, 3> x, y, z;
    BlockInt primitive;
    int count;
};

/// Samples lie on a grid of `samples` lines per pixel in each direction. This finds the first line
/// at or after a snapped coordinate, counted from the tile's corner and limited to the area being drawn.
/// A triangle can only cover samples from the least to the greatest of its corners' lines.
class SampleLines {
public:
    SampleLines(int samples, int tile_start, int area_start, int area_end)
        : shift_(subpixel_bits - std::countr_zero(unsigned(samples))),
          bias_((1 << shift_) / 2 - 1 - tile_start * subpixels),
          first_((area_start - tile_start) * samples),
          end_((area_end - tile_start) * samples) {}

    template <class Ints>
    TESSERA_INLINE Ints operator()(Ints snapped) const {
        return clamp((snapped + bias_) >> shift_, first_, end_);
    }

private:
    int shift_, bias_, first_, end_;
};

/// The part of a tile that one draw may touch, in screen space.
struct DrawWindow {
    glm::ivec2 tile_corner;
    Rect area;
    SampleLines columns, rows;

    DrawWindow(const TileShape& tile, const Rect& draw_area, glm::ivec2 center);
};

template <class Floats>
TESSERA_INLINE auto snap(Floats pixels) {
    return round_to_int(pixels * float{subpixels});
}

class Assembler {
public:
    /// Runs the vertex function for positions and drops the triangles that miss every sample.
    void start(const Pass& pass, const BinnedMeshlet& binned, const DrawWindow& window);
    /// Returns false when there are no more.
    bool next(TrianglePacket& packet);

private:
    void sort_primitives(const MeshletLayout& layout, const Meshlet& meshlet, const DrawWindow& window);
    void add_fan(const Polygon& polygon, std::int32_t primitive);

    /// Primitives as in MeshletLayout, with room to write a whole packet at the end.
    struct PrimitiveList {
        std::array<std::int32_t, Meshlet::max_primitives + setup_lanes> corners{}, primitives{};
        int count = 0;

        void append(BlockInt packed_corners, BlockInt primitive, std::uint32_t lanes);
    };
    static constexpr int max_fan_triangles = Meshlet::max_primitives * 8 + setup_lanes;

    MeshletVertices vertices_{};
    ProjectedVertices projected_{};
    const Draw* draw_ = nullptr;
    PrimitiveList plain_, uncommon_;
    int next_plain_ = 0;
    /// The triangles that the uncommon primitives became: by corner, then x, y and z.
    std::array<std::array<std::array<float, max_fan_triangles>, 3>, 3> fans_{};
    std::array<std::int32_t, max_fan_triangles> fan_primitives_{};
    int fan_count_ = 0;
    int next_fan_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
