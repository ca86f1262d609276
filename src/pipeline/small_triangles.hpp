// The rasterizer for triangles whose bounding boxes hold at most 4 x 4 samples, in passes with one sample a
// pixel.
//
// Testing a block for such a triangle would leave nearly all of 16 lanes idle. So here each lane keeps its
// own triangle from start to finish, and only the few samples that are covered are handled one by one.
#pragma once

#include "pipeline/packed_words.hpp"
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The samples that the small triangles of one packet cover.
struct SampleList {
    /// A small box lies within 2 x 2 blocks. Those of all 16 triangles are numbered from 0 to 63, as *slots*.
    static constexpr int slots_per_triangle = 4;
    static constexpr int capacity = setup_lanes * small_box_size * small_box_size;

    /// Each entry is pack_halves(the sample's index in the tile's buffers, its slot).
    std::array<std::int32_t, capacity> places;
    std::array<float, capacity> depths;
    int count;
    /// A bit for each triangle that has a sample in the list.
    std::uint32_t triangles;
    /// Each triangle's index in its mesh, with back_facing_bit, and the top-left one of its 2 x 2 blocks.
    PerTriangle<std::int32_t> primitive, first_block;

    static int triangle_of(unsigned slot) { return int(slot / slots_per_triangle); }
    [[nodiscard]] int block_of(unsigned slot, const TileShape& shape) const {
        return first_block[triangle_of(slot)] + shape.block_at(int(slot % 2), int(slot / 2 % 2));
    }
};

/// Lists the samples of the small triangles. Returns a bit for each larger one that survives culling.
std::uint32_t rasterize_small(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                              const TileShape& shape, const TileScissor& scissor, SampleList& out);

}  // namespace tessera::detail::inline TESSERA_ISA
