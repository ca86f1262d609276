// What one texture lookup can pass on to the next. The members are for the samplers alone.
#pragma once

#include <array>
#include <cstdint>

#include <tessera/image/sampler.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

namespace texels {

/// Where each lane's 2 x 2 texels lie in one level.
struct BilinearTexels {
    /// The top-left texel. Where a square reaches over an edge, also the other three, row by row.
    std::array<simd::Indices<lane_count>, 4> corners;
    /// The top-left texel for the pixel four rows down. It is only a guess, and may lie outside the texture.
    simd::Indices<lane_count> below;
    Int across, down;
    /// A bit for each lane whose square reaches over an edge.
    std::uint32_t at_edge;
};

/// Where all the texels of a trilinear lookup lie.
struct TrilinearTexels {
    BilinearTexels fine, coarse;
    Int next_weight;
    /// A bit for each lane that takes a share of the coarse level.
    std::uint32_t blending_lanes;
};

}  // namespace texels

/// Remembers where a lookup found its texels, which is also where they lie in other textures of that size.
/// Make a new one for each packet of coordinates.
struct AddressCache {
    /// What the addresses were found for. The texture is null until there are any.
    const Texture* texture = nullptr;
    /// Not 0 if they lie in the single blocks of a texture that loads on demand.
    std::size_t block_layout = 0;
    const Dual<Vec2>* uv = nullptr;
    Sampler sampler;

    Float level_of_detail;
    texels::TrilinearTexels levels;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
