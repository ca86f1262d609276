#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <tessera/image/image.hpp>

namespace tessera {

enum class Mipmaps : bool { no, yes };

/// An image of any size, laid out for shaders to sample (see sampling.hpp) and for passes to draw into.
/// Texture coordinates run from (0, 0) at the top-left corner to (1, 1) at the bottom-right.
class Texture {
public:
    /// Enough for max_image_size, rounded up to a table that fits one vector register.
    static constexpr int max_levels = 16;
    using LevelTable = std::array<std::int32_t, max_levels>;

    /// Copies the image. srgb8 is decoded to rgba15, so that filtering and mipmaps work in linear light.
    explicit Texture(ConstImageView image, Mipmaps mipmaps = Mipmaps::yes);
    /// Filled with zeros, to be drawn into. Throws Error for a size outside 1 to max_image_size.
    Texture(int width, int height, PixelFormat format, Mipmaps mipmaps = Mipmaps::no);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] int levels() const { return levels_; }
    /// Never srgb8.
    [[nodiscard]] PixelFormat format() const { return format_; }
    /// False only if it was made from an image in which no alpha is below 1, and no view was taken since.
    [[nodiscard]] bool has_transparency() const { return has_transparency_; }

    /// One mip level, as a target or to fill by hand. Level n is max(1, size >> n) texels across.
    [[nodiscard]] ImageView view(int level = 0);
    /// A copy of one, in the texture's format.
    [[nodiscard]] Image copy_of_level(int level = 0) const;
    /// Rebuilds every smaller level from level 0.
    void update_mipmaps();

    /// For samplers: all levels' texels, each level's first texel, and the one row pitch that they share,
    /// counted in texels. A block of spare_texels each way can be read from any texel.
    static constexpr int spare_texels = 12;
    [[nodiscard]] const std::byte* texels() const { return texels_.get(); }
    [[nodiscard]] const LevelTable& level_starts() const { return starts_; }
    [[nodiscard]] int pitch() const { return pitch_; }

private:
    struct Free {
        void operator()(std::byte* memory) const;
    };

    [[nodiscard]] ImageView texels_of(int level) const;

    int width_;
    int height_;
    int levels_ = 1;
    PixelFormat format_;
    bool has_transparency_ = true;
    LevelTable starts_{};
    int pitch_ = 0;
    std::unique_ptr<std::byte, Free> texels_;
};

}  // namespace tessera
