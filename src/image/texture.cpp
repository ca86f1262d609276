#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

#include <tessera/error.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/cpu.hpp>

#include "image/huge_pages.hpp"
#include "image/mipmaps.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

int level_size(int size, int level) { return std::max(1, size >> level); }

/// Rows a multiple of 1 KiB apart would compete for the same few cache sets.
/// It ignores the format, so that textures of one size have one layout.
int row_pitch(int width) { return width % 64 == 0 ? width + 8 : width; }

void decode_srgb(ConstImageView image, const ImageView& linear) {
    std::array<std::uint16_t, 256> color{};
    std::array<std::uint16_t, 256> alpha{};
    for (int code = 0; code < 256; ++code) {
        color[code] = std::uint16_t(std::lround(srgb_to_linear(float(code) / 255) * 32767));
        alpha[code] = std::uint16_t((code * 32767 + 127) / 255);
    }
    loops::parallel_for(0, image.height, [&](int y) {
        const Rgba8* from = image.row<Rgba8>(y);
        auto* to = linear.row<glm::vec<4, std::uint16_t>>(y);
        for (int x = 0; x < linear.width; ++x) {
            to[x] = {color[from[x].r], color[from[x].g], color[from[x].b], alpha[from[x].a]};
        }
    });
}

template <class Channel>
bool any_alpha_below(ConstImageView image, Channel opaque) {
    for (int y = 0; y < image.height; ++y) {
        const std::span row(image.row<glm::vec<4, Channel>>(y), image.width);
        if (std::ranges::any_of(row, [&](auto pixel) { return pixel.a < opaque; })) return true;
    }
    return false;
}

bool is_see_through(ConstImageView image) {
    switch (image.format) {
        case PixelFormat::srgb8:
        case PixelFormat::rgba8: return any_alpha_below<std::uint8_t>(image, 255);
        case PixelFormat::rgba15: return any_alpha_below<std::uint16_t>(image, 32767);
        case PixelFormat::rgba32f: return any_alpha_below<float>(image, 1);
        default: return false;
    }
}

}  // namespace

Texture::Texture(int width, int height, PixelFormat format, Mipmaps mipmaps)
    : width_(width), height_(height), format_(format == PixelFormat::srgb8 ? PixelFormat::rgba15 : format) {
    require_supported_cpu();
    check_image_size(width, height);
    if (mipmaps == Mipmaps::yes && format != PixelFormat::r32u) {
        levels_ = int(std::bit_width(unsigned(std::max(width, height))));
    }
    // The smaller levels lie side by side below the first.
    int column = 0;
    for (int level = 1; level < levels_; ++level) column += level_size(width, level);
    pitch_ = row_pitch(std::max(width, column));
    for (int level = levels_ - 1; level > 0; --level)
        starts_[level] = height * pitch_ + (column -= level_size(width, level));
    const int rows = height + (levels_ > 1 ? level_size(height, 1) : 0) + spare_texels;
    // calloc leaves pages untouched until they are used, which matters for partly drawn shadow maps.
    const std::size_t size = (std::size_t(rows) * pitch_ + spare_texels) * bytes_per_pixel(format_);
    texels_.reset(static_cast<std::byte*>(std::calloc(size, 1)));
    if (!texels_) throw std::bad_alloc();
    prefer_huge_pages(texels_.get(), size);
}

Texture::Texture(ConstImageView image, Mipmaps mipmaps)
    : Texture(image.width, image.height, image.format, mipmaps) {
    check_image(image);
    const ImageView base = view();
    if (image.format == PixelFormat::srgb8) {
        decode_srgb(image, base);
    } else {
        copy_pixels(image, base);
    }
    has_transparency_ = is_see_through(image);
    update_mipmaps();
}

ImageView Texture::view(int level) {
    has_transparency_ = true;
    return texels_of(level);
}

Image Texture::copy_of_level(int level) const { return Image(texels_of(level)); }

ImageView Texture::texels_of(int level) const {
    if (level < 0 || level >= levels_) throw Error("the texture has no mip level " + std::to_string(level));
    const std::ptrdiff_t texel_bytes = bytes_per_pixel(format_);
    return {texels_.get() + starts_[level] * texel_bytes, level_size(width_, level),
            level_size(height_, level), format_, pitch_ * texel_bytes};
}

void Texture::update_mipmaps() {
    for (int level = 1; level < levels_; ++level) downsample(texels_of(level - 1), texels_of(level));
}

void Texture::Free::operator()(std::byte* memory) const { std::free(memory); }

}  // namespace tessera
