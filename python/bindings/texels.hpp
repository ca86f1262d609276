// The least that makes a texture or a cube map again, to the bit.
#pragma once

#include <cstdint>
#include <vector>

#include <tessera/image/cube_map.hpp>

namespace tessera::python {

/// Its top level; as srgb8 if that is what it was made from, which takes half the bytes.
Image smallest_image_of(const Texture& texture);

/// Red, green and blue of the sharp level, face by face and without borders. The other levels follow from it.
std::vector<std::uint16_t> sharp_texels_of(const CubeMap& map);
/// Throws Error unless there are texels for six faces of that size.
CubeMap cube_map_of(int size, const std::vector<std::uint16_t>& sharp_texels);

}  // namespace tessera::python
