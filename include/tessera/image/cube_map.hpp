#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include <tessera/image/texture.hpp>
#include <tessera/simd/instruction_set.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The light that arrives at a point from every direction, in high dynamic range. Shaders read it through
/// cube_sampling.hpp. Making one blurs it for every roughness, so make it once and share it.
class CubeMap {
public:
    /// Level k is the light as a surface of roughness k / (levels - 1) reflects it.
    static constexpr int levels = 7;
    static constexpr int max_size = 4096;

    /// From the images of +X, -X, +Y, -Y, +Z and -Z, laid out as in OpenGL.
    /// Throws Error unless they are squares of one size, up to max_size.
    static CubeMap from_faces(const std::array<const Texture*, 6>& faces);
    /// From an equirectangular image, which has +Y at its top and -Z at its centre.
    /// An image six times as tall as it is wide is those six faces instead, as cube map files are loaded.
    static CubeMap from_panorama(const Texture& panorama);
    /// From `Vec3 light(const Vec3& unit_direction)`, with faces `size` texels across.
    static CubeMap from_function(int size, const std::function<Vec<3>(const Vec<3>&)>& light);

    /// Texels across a face.
    [[nodiscard]] int size(int level = 0) const { return sizes_[level]; }

    /// Red, green, an unused channel and blue, each as a bfloat16: the upper 16 bits of a float, which keep
    /// its whole range to within 0.4%.
    using Texel = std::array<std::uint16_t, 4>;

    /// For samplers. A level is six faces, one below the other. Each has a border, one texel wide, that
    /// repeats its neighbours' edges, so that filtering crosses from face to face without a seam.
    [[nodiscard]] const Texel* texels() const { return texels_.get(); }
    /// Texels from one row to the next, in every level.
    [[nodiscard]] int pitch() const { return pitch_; }
    [[nodiscard]] const Texture::LevelTable& level_starts() const { return starts_; }
    [[nodiscard]] const Texture::LevelTable& level_sizes() const { return sizes_; }

private:
    class Builder;

    explicit CubeMap(int size);

    int pitch_ = 0;
    Texture::LevelTable starts_{};
    Texture::LevelTable sizes_{};
    std::unique_ptr<Texel[]> texels_;  // NOLINT(*-avoid-c-arrays): a vector would fill it with zeros first
};

}  // namespace tessera
#pragma GCC visibility pop
