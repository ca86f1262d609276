#pragma once

#include <tessera/image/image.hpp>

namespace tessera::view {

/// Copies RGBA bytes to the top-left corner of `target`, in the order that windows take them.
void copy_as_bgra(const Image& source, const ImageView& target);

}  // namespace tessera::view
