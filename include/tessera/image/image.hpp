#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <glm/vec4.hpp>

#pragma GCC visibility push(default)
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

/// Pixels in memory that someone else owns, top row first. `Memory` is void or const void.
template <class Memory>
struct BasicImageView {
    Memory* pixels = nullptr;
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::srgb8;
    /// Bytes from one row to the next; 0 means tightly packed.
    std::ptrdiff_t stride = 0;

    explicit operator bool() const { return pixels != nullptr; }
    template <std::same_as<const void> ReadOnly>
    operator BasicImageView<ReadOnly>() const {
        return {pixels, width, height, format, stride};
    }

    [[nodiscard]] std::size_t row_bytes() const { return std::size_t(width) * bytes_per_pixel(format); }

    template <class Pixel>
    [[nodiscard]] auto* row(int y) const {
        const std::ptrdiff_t step = stride != 0 ? stride : std::ptrdiff_t(row_bytes());
        return reinterpret_cast<Like<Pixel>*>(static_cast<Like<std::byte>*>(pixels) + y * step);
    }
    [[nodiscard]] BasicImageView rows(int first, int count) const {
        return {row<std::byte>(first), width, count, format, stride};
    }

private:
    template <class T>
    using Like = std::conditional_t<std::is_const_v<Memory>, const T, T>;
};

/// Pixels to draw into.
using ImageView = BasicImageView<void>;
/// Pixels to save, compare or make a texture of. An Image or an ImageView converts to it.
using ConstImageView = BasicImageView<const void>;

/// Receives an image a few rows at a time, top first. The rows are valid only during the call.
using RowSink = std::function<void(ConstImageView rows)>;

namespace detail {

/// Whether T is one whole pixel of that format. The four bytes of a colour may be read as one integer.
template <class T>
constexpr bool is_pixel_of(PixelFormat format) {
    using enum PixelFormat;
    if (sizeof(T) != std::size_t(bytes_per_pixel(format))) return false;
    if (std::is_floating_point_v<T>) return format == r32f;
    return format != r32f && (format != r32u || std::is_integral_v<T>);
}

/// Whether T is one channel of that format. Any image may be read as plain bytes.
template <class T>
constexpr bool is_channel_of(PixelFormat format) {
    if (std::is_same_v<T, float>) return format == PixelFormat::rgba32f;
    return sizeof(T) == 1 || (sizeof(T) == 2 && format == PixelFormat::rgba15);
}

[[noreturn]] void refuse_pixel_type(PixelFormat format);

}  // namespace detail

/// Tightly packed pixels, top row first.
class Image {
public:
    Image() = default;
    /// Filled with zeros. Throws Error unless both sizes are from 1 to max_image_size.
    Image(int width, int height, PixelFormat format = PixelFormat::srgb8);
    /// Copies the pixels.
    explicit Image(ConstImageView pixels);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] PixelFormat format() const { return format_; }
    [[nodiscard]] ImageView view() { return {bytes_.data(), width_, height_, format_}; }
    operator ConstImageView() const { return {bytes_.data(), width_, height_, format_}; }

    /// Throws Error unless `Pixel` suits the format: Rgba8, glm::vec4, float or std::uint32_t; or one channel
    /// of those.
    template <class Pixel = Rgba8>
    [[nodiscard]] std::span<const Pixel> pixels() const {
        if (!detail::is_pixel_of<Pixel>(format_) && !detail::is_channel_of<Pixel>(format_) && !bytes_.empty())
            detail::refuse_pixel_type(format_);
        return {reinterpret_cast<const Pixel*>(bytes_.data()), bytes_.size() / sizeof(Pixel)};
    }
    template <class Pixel = Rgba8>
    [[nodiscard]] std::span<Pixel> pixels() {
        const std::span<const Pixel> all = std::as_const(*this).pixels<Pixel>();
        return {const_cast<Pixel*>(all.data()), all.size()};
    }
    /// Throws Error unless `Pixel` is one whole pixel of the format. The position is not checked.
    template <class Pixel = Rgba8>
    [[nodiscard]] const Pixel& at(int x, int y) const {
        if (!detail::is_pixel_of<Pixel>(format_)) detail::refuse_pixel_type(format_);
        return reinterpret_cast<const Pixel*>(bytes_.data())[std::size_t(y) * width_ + x];
    }
    template <class Pixel = Rgba8>
    [[nodiscard]] Pixel& at(int x, int y) {
        return const_cast<Pixel&>(std::as_const(*this).at<Pixel>(x, y));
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
/// The same, and also if it has no pixels or its rows overlap.
void check_image(ConstImageView image);

/// Throws Error unless both have the same size and format.
void copy_pixels(ConstImageView from, const ImageView& to);

/// The sRGB transfer function and its inverse, on values from 0 to 1.
float srgb_to_linear(float encoded);
float linear_to_srgb(float linear);

}  // namespace tessera
#pragma GCC visibility pop
