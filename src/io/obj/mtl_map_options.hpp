// The options of MTL maps that a TextureMap cannot hold, applied to the pixels instead.
#pragma once

#include <cstdint>

#include <tessera/image/image.hpp>

#include "io/obj/mtl_parser.hpp"

namespace tessera {

/// A placement in which two maps can share one texture: theirs, if they agree.
[[nodiscard]] MtlPlacement shared_placement(const MtlPlacement& first, const MtlPlacement& second);

/// The 8-bit image that, placed as `wanted`, looks as `image` does when placed as `own`.
[[nodiscard]] Image with_placement(Image image, const MtlPlacement& own, const MtlPlacement& wanted);

/// By how many texels with_placement makes an image of that size grow.
[[nodiscard]] std::uint64_t texels_added_by_placement(int width, int height, const MtlPlacement& own,
                                                      const MtlPlacement& wanted);

/// Applies -mm to the red, green and blue of an 8-bit image.
void apply_value_range(Image& image, const MtlMap& map);

}  // namespace tessera
