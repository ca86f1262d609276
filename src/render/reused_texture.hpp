#pragma once

#include <optional>

#include <glm/vec2.hpp>

#include <tessera/image/texture.hpp>

namespace tessera::detail {

/// Keeps the texture's memory if it has the size already.
inline Texture& sized(std::optional<Texture>& texture, glm::ivec2 size, PixelFormat format,
                      Mipmaps mipmaps = Mipmaps::no) {
    if (!texture || texture->size() != size) texture.emplace(size.x, size.y, format, mipmaps);
    return *texture;
}

}  // namespace tessera::detail
