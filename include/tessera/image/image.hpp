#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec4.hpp>

namespace tessera {

/// The largest width or height of an image, a texture or a render target.
inline constexpr int max_image_size = 16384;

enum class PixelFormat : std::uint8_t {
    srgb8,    ///< RGBA bytes: sRGB-encoded colour and linear alpha, as in a PNG.
    rgba8,    ///< RGBA bytes, all linear: normals, masks and other data.
    rgba15,   ///< RGBA, linear, 16 bits each with 32767 as 1: how textures hold colour.
    rgba32f,  ///< RGBA floats.
    r32f,     ///< One float: depth and other scalars.
    r32u,     ///< One unsigned integer: ids.
};

constexpr int bytes_per_pixel(PixelFormat format) {
    return format == PixelFormat::rgba32f ? 16 : format == PixelFormat::rgba15 ? 8 : 4;
}

/// One pixel of an srgb8 or rgba8 image.
using Rgba8 = glm::vec<4, std::uint8_t>;

/// Pixels in memory that someone else owns, top row first.
struct ImageView {
    void* pixels = nullptr;
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::srgb8;
    /// Bytes from one row to the next; 0 means tightly packed.
    std::ptrdiff_t stride = 0;

    explicit operator bool() const { return pixels != nullptr; }

    template <class Pixel>
    [[nodiscard]] Pixel* row(int y) const {
        const std::ptrdiff_t step = stride != 0 ? stride : std::ptrdiff_t{width} * bytes_per_pixel(format);
        return reinterpret_cast<Pixel*>(static_cast<std::byte*>(pixels) + y * step);
    }
};

/// Tightly packed pixels, top row first.
class Image {
public:
    Image() = default;
    /// Filled with zeros. Throws Error unless both sizes are from 1 to max_image_size.
    Image(int width, int height, PixelFormat format = PixelFormat::srgb8);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] PixelFormat format() const { return format_; }
    [[nodiscard]] ImageView view() { return {bytes_.data(), width_, height_, format_}; }

    /// `Pixel` must suit the format: Rgba8, glm::vec4, float or std::uint32_t; or one channel of those.
    template <class Pixel = Rgba8>
    [[nodiscard]] std::span<Pixel> pixels() {
        return {reinterpret_cast<Pixel*>(bytes_.data()), bytes_.size() / sizeof(Pixel)};
    }
    template <class Pixel = Rgba8>
    [[nodiscard]] std::span<const Pixel> pixels() const {
        return {reinterpret_cast<const Pixel*>(bytes_.data()), bytes_.size() / sizeof(Pixel)};
    }
    template <class Pixel = Rgba8>
    [[nodiscard]] Pixel& at(int x, int y) {
        return pixels<Pixel>()[std::size_t(y) * width_ + x];
    }
    template <class Pixel = Rgba8>
    [[nodiscard]] const Pixel& at(int x, int y) const {
        return pixels<Pixel>()[std::size_t(y) * width_ + x];
    }

    /// Changes what the same bytes mean, such as srgb8 to rgba8. Throws Error if the pixel size differs.
    void reinterpret(PixelFormat format);

    friend bool operator==(const Image&, const Image&) = default;

private:
    int width_ = 0;
    int height_ = 0;
    PixelFormat format_ = PixelFormat::srgb8;
    std::vector<unsigned char> bytes_;
};

/// Throws Error unless both sizes are from 1 to max_image_size.
void check_image_size(int width, int height);

/// The sRGB transfer function and its inverse, on values from 0 to 1.
float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

}  // namespace tessera
