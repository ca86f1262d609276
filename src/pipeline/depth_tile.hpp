#pragma once

#include <tessera/pipeline/pass_setup.hpp>

#include "pipeline/buffer.hpp"
#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A tile's visibility buffer: for each sample, the depth and the id of the primitive that shows there.
class DepthTile {
public:
    /// Primitives are numbered from 0 through a pass, in 32 unsigned bits. Lanes compare signed integers, so
    /// an id is that number moved down into the signed range, in the same order, with the lowest value left
    /// for `no_id`.
    static constexpr std::int32_t no_id = INT32_MIN;
    static constexpr std::int32_t id_of(std::uint32_t number) {
        return std::int32_t(number + 1 + std::uint32_t(no_id));
    }

    void begin(const TileShape& shape, const Target& target);
    void copy_from(const DepthTile& other);
    /// Ids are only cleared on demand, since most depth-only passes need none.
    void need_ids();
    /// Writes the target's samples, and each pixel's farthest to its image. It overwrites the buffer as it
    /// goes, so call it last.
    void store(const Target& target);

    /// True if every sample in these blocks is closer than `nearest`.
    [[nodiscard]] bool hides(const BlockRect& blocks, float nearest) const;
    /// The same for just the pixels of a rectangle of the target, which must overlap the tile. For one sample
    /// a pixel.
    [[nodiscard]] bool hides(const Rect& pixels, float nearest) const;

    /// Both are laid out as `sample_index` says.
    [[nodiscard]] float* depths() const { return depths_.data(); }
    [[nodiscard]] std::int32_t* ids() const { return ids_.data(); }
    [[nodiscard]] std::size_t offset_of(int block, int sample) const {
        return sample_index(block, shape_.samples, sample);
    }

private:
    TileShape shape_;
    Buffer<float> depths_;
    Buffer<std::int32_t> ids_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
