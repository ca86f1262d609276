#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include <glm/vec2.hpp>

#include <tessera/error.hpp>
#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class Mipmaps : bool { no, yes };

/// An image that can be read again at any time, such as one in a file.
struct TextureSource {
    int width = 0;
    int height = 0;
    /// srgb8, rgba8 or rgba32f.
    PixelFormat format = PixelFormat::srgb8;
    /// Hands over all the rows, the same each time. It is called from any thread, but never twice at once.
    std::function<void(const RowSink& take)> read_rows;
    /// False saves looking for an alpha below 1.
    bool may_be_see_through = true;
    /// For a texture that loads on demand. If this is set, it receives an Error from read_rows, unless that
    /// is for lack of memory, and the texture becomes the colour `stand_in`. Otherwise the drawing fails.
    std::function<void(const Error& error)> on_failure;
    Rgba8 stand_in{255};
};

namespace detail {
class OnDemandTexels;
}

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
    /// With mipmaps, from one reading of the source. The image is never held whole beside it.
    static Texture from_source(const TextureSource& source);
    /// A shader sees the same texture as from_source gives, but the source is read only when the texture is
    /// sampled, and only the parts of mip levels that are needed are kept. It is read again, a few times at
    /// most, if later frames need more. Threads may share it, as they may any texture.
    static Texture on_demand(TextureSource source);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] glm::ivec2 size() const { return {width_, height_}; }
    [[nodiscard]] int levels() const { return levels_; }
    /// Never srgb8.
    [[nodiscard]] PixelFormat format() const { return format_; }
    /// False only if it was made from an image in which no alpha is below 1, and no view was taken since.
    [[nodiscard]] bool has_transparency() const;

    /// One mip level, as a target or to fill by hand. Level n is max(1, size >> n) texels across.
    [[nodiscard]] ImageView view(int level = 0);
    /// A copy of one, in the texture's format.
    [[nodiscard]] Image copy_of_level(int level = 0) const;
    /// For one that loads on demand: loads this level and the smaller ones now, so that no frame has to wait
    /// for them. Other threads may be sampling it.
    void load_ahead(int level = 0) const;
    /// Rebuilds every smaller level from level 0.
    void update_mipmaps();

    /// For samplers: all levels' texels, each level's first texel, and the one row pitch that they share,
    /// counted in texels. A block of spare_texels each way can be read from any texel.
    /// A texture that loads on demand has none of its own.
    static constexpr int spare_texels = 12;
    [[nodiscard]] const std::byte* texels() const { return texels_.get(); }
    [[nodiscard]] const LevelTable& level_starts() const { return starts_; }
    [[nodiscard]] int pitch() const { return pitch_; }
    [[nodiscard]] detail::OnDemandTexels* on_demand_texels() const { return on_demand_.get(); }

private:
    friend detail::OnDemandTexels;

    struct Free {
        void operator()(std::byte* memory) const;
        void operator()(detail::OnDemandTexels* texels) const;
    };

    /// Sets the size and format, and allocates no texels.
    Texture(int width, int height, PixelFormat format, int levels);
    /// Makes room for the levels from `first_level` on, and below them for rows of square blocks, whose first
    /// texel it returns.
    int allocate(int first_level, int block_count = 0, int block_size = 1);
    void fill_levels(const TextureSource& source, int first_level,
                     const std::function<void(int, int, const std::byte*)>& passing_row);
    [[nodiscard]] ImageView texels_of(int level) const;
    void check_level(int level) const;

    int width_;
    int height_;
    int levels_ = 1;
    PixelFormat format_;
    bool has_transparency_ = true;
    LevelTable starts_{};
    int pitch_ = 0;
    std::unique_ptr<std::byte, Free> texels_;
    std::unique_ptr<detail::OnDemandTexels, Free> on_demand_;
};

}  // namespace tessera
#pragma GCC visibility pop
