#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>

#include <tessera/error.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/simd/cpu.hpp>

#include "image/huge_pages.hpp"
#include "image/mipmaps.hpp"
#include "image/on_demand.hpp"
#include "loops.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Rows a multiple of 1 KiB apart would compete for the same few cache sets.
/// It ignores the format, so that textures of one size have one layout.
int row_pitch(int width) { return width % 64 == 0 ? width + 8 : width; }

int count_levels(int width, int height) { return int(std::bit_width(unsigned(std::max(width, height)))); }

void check_source(const TextureSource& source) {
    const PixelFormat format = source.format;
    if (format != PixelFormat::srgb8 && format != PixelFormat::rgba8 && format != PixelFormat::rgba32f)
        throw Error("a texture's source must be srgb8, rgba8 or rgba32f");
    if (!source.read_rows) throw Error("a texture's source has no read_rows function");
}

void downsample(const ImageView& from, const ImageView& to) {
    loops::parallel_for(tbb::blocked_range<int>(0, to.height, 16), [&](const tbb::blocked_range<int>& rows) {
        for (int y = rows.begin(); y < rows.end(); ++y) {
            const auto row = [&](int i) {
                return from.row<std::byte>(std::min(2 * y + i, last_source_row(y, from.height)));
            };
            downsample_row({{row(0), row(1), row(2)}, from.width, from.height, from.format}, y,
                           to.row<std::byte>(y));
        }
    });
}

}  // namespace

Texture::Texture(int width, int height, PixelFormat format, int levels)
    : width_(width),
      height_(height),
      levels_(levels),
      format_(format == PixelFormat::srgb8 ? PixelFormat::rgba15 : format) {
    require_supported_cpu();
    check_image_size(width, height);
}

Texture::Texture(int width, int height, PixelFormat format, Mipmaps mipmaps)
    : Texture(width, height, format,
              mipmaps == Mipmaps::yes && format != PixelFormat::r32u ? count_levels(width, height) : 1) {
    allocate(0);
}

Texture::Texture(ConstImageView image, Mipmaps mipmaps)
    : Texture(image.width, image.height, image.format, mipmaps) {
    check_image(image);
    const ImageView base = texels_of(0);
    const TexelConverter converter(image.format);
    loops::parallel_for(0, height_, [&](int y) { converter.convert_row(image, y, base.row<std::byte>(y)); });
    has_transparency_ = is_see_through(image);
    update_mipmaps();
}

Texture Texture::from_source(const TextureSource& source) {
    check_source(source);
    Texture texture(source.width, source.height, source.format, Mipmaps::yes);
    texture.fill_levels(source, 0, {});
    return texture;
}

Texture Texture::on_demand(TextureSource source) {
    check_source(source);
    Texture texture(source.width, source.height, source.format, count_levels(source.width, source.height));
    texture.on_demand_.reset(new detail::OnDemandTexels(std::move(source), texture.levels_));
    return texture;
}

int Texture::allocate(int first_level, int block_count, int block_size) {
    // The smaller levels lie side by side below the first.
    const int first_height = level_size(height_, first_level);
    int column = 0;
    for (int level = first_level + 1; level < levels_; ++level) column += level_size(width_, level);
    pitch_ = row_pitch(std::max({level_size(width_, first_level), column, block_size}));
    for (int level = levels_ - 1; level > first_level; --level)
        starts_[level] = first_height * pitch_ + (column -= level_size(width_, level));
    const int level_rows =
        first_height + (levels_ > first_level + 1 ? level_size(height_, first_level + 1) : 0);
    const int blocks_in_row = pitch_ / block_size;
    const int rows =
        level_rows + (block_count + blocks_in_row - 1) / blocks_in_row * block_size + spare_texels;
    // calloc leaves pages untouched until they are used, which matters for partly drawn shadow maps.
    const std::size_t size = (std::size_t(rows) * pitch_ + spare_texels) * bytes_per_pixel(format_);
    texels_.reset(static_cast<std::byte*>(std::calloc(size, 1)));
    if (!texels_) throw out_of_memory();
    prefer_huge_pages(texels_.get(), size);
    return level_rows * pitch_;
}

void Texture::fill_levels(const TextureSource& source, int first_level, const PassingRow& passing_row) {
    std::array<ImageView, max_levels> views;
    for (int level = 0; level < levels_; ++level) {
        views[level] = texels_of(level);
        if (level < first_level) views[level].pixels = nullptr;
    }
    has_transparency_ = stream_mipmaps(source, std::span(views).first(levels_), passing_row);
}

bool Texture::has_transparency() const {
    return on_demand_ ? on_demand_->is_see_through() : has_transparency_;
}

ImageView Texture::view(int level) {
    check_level(level);
    if (on_demand_) *this = Texture(copy_of_level(0));
    has_transparency_ = true;
    return texels_of(level);
}

Image Texture::copy_of_level(int level) const {
    check_level(level);
    return Image((on_demand_ ? on_demand_->with_level(level) : *this).texels_of(level));
}

void Texture::load_ahead(int level) const {
    check_level(level);
    if (on_demand_) on_demand_->with_level(level);
}

void Texture::check_level(int level) const {
    if (level < 0 || level >= levels_) throw Error("the texture has no mip level " + std::to_string(level));
}

ImageView Texture::texels_of(int level) const {
    const std::ptrdiff_t texel_bytes = bytes_per_pixel(format_);
    return {texels_.get() + starts_[level] * texel_bytes, level_size(width_, level),
            level_size(height_, level), format_, pitch_ * texel_bytes};
}

void Texture::update_mipmaps() {
    if (on_demand_) return;
    for (int level = 1; level < levels_; ++level) downsample(texels_of(level - 1), texels_of(level));
}

void Texture::Free::operator()(std::byte* memory) const { std::free(memory); }

void Texture::Free::operator()(detail::OnDemandTexels* texels) const { delete texels; }

}  // namespace tessera
