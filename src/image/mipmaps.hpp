#pragma once

#include <tessera/image/image.hpp>

namespace tessera {

/// Fills the next mip level: each texel of `to` is the mean of the area of `from` that it covers.
void downsample(const ImageView& from, const ImageView& to);

}  // namespace tessera
