#pragma once

#include <filesystem>
#include <memory>

#include <glm/vec2.hpp>

#include <tessera/fields.hpp>
#include <tessera/image/sampler.hpp>
#include <tessera/image/texture.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Scales texture coordinates, then rotates them, then offsets them, as KHR_texture_transform does.
struct UvTransform {
    glm::vec2 offset{0};
    glm::vec2 scale{1};
    /// Degrees.
    float rotate = 0;

    static constexpr auto fields() {
        return std::tuple(field("offset", &UvTransform::offset), field("scale", &UvTransform::scale),
                          field("rotate", &UvTransform::rotate));
    }

    friend bool operator==(const UvTransform&, const UvTransform&) = default;
};

/// A texture and how a material reads it. One without a texture leaves its factor as it is.
struct TextureMap {
    std::shared_ptr<const Texture> texture;
    Sampler sampler;
    UvTransform transform;
    /// 0 for the mesh's first UVs, 1 for its second.
    int uv_set = 0;
    /// The image file, where a scene file named one; it lets the scene be saved again.
    std::filesystem::path source;

    explicit operator bool() const { return texture != nullptr; }
    friend bool operator==(const TextureMap&, const TextureMap&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
