#include "io/obj/mtl_images.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <glm/geometric.hpp>

#include "io/parallel.hpp"

namespace tessera {
namespace {

int channel_value(const Rgba8& pixel, char channel) {
    switch (channel) {
        case 'r': return pixel.r;
        case 'g': return pixel.g;
        case 'b': return pixel.b;
        case 'm': return pixel.a;
        default: return (54 * pixel.r + 183 * pixel.g + 19 * pixel.b + 128) / 256;  // Rec. 709 luma.
    }
}

const Rgba8& wrapped_pixel(const Image& image, int x, int y) {
    const auto wrap = [](int at, int size) { return at >= 0 && at < size ? at : (at % size + size) % size; };
    return image.at(wrap(x, image.width()), wrap(y, image.height()));
}

template <class Visit>
void for_each_pixel(const Image& image, const Visit& visit) {
    run_jobs(std::size_t(image.height()), [&](std::size_t y) {
        for (int x = 0; x < image.width(); ++x) visit(x, int(y));
    });
}

/// Bilinear.
Image resized(const Image& image, int width, int height) {
    Image result(width, height, image.format());
    const glm::vec2 step = glm::vec2(image.width(), image.height()) / glm::vec2(width, height);
    for_each_pixel(result, [&](int x, int y) {
        const glm::vec2 at = (glm::vec2(x, y) + 0.5f) * step - 0.5f;
        const glm::ivec2 corner(glm::floor(at));
        const glm::vec2 weight = at - glm::vec2(corner);
        const auto texel = [&](int dx, int dy) {
            return glm::vec4(wrapped_pixel(image, corner.x + dx, corner.y + dy));
        };
        const glm::vec4 top = glm::mix(texel(0, 0), texel(1, 0), weight.x);
        const glm::vec4 bottom = glm::mix(texel(0, 1), texel(1, 1), weight.x);
        result.at(x, y) = Rgba8(glm::mix(top, bottom, weight.y) + 0.5f);
    });
    return result;
}

}  // namespace

void copy_channel(const Image& source, char source_channel, Image& target, int target_channel) {
    if (target.width() == 0) {
        target = Image(source.width(), source.height());
        std::fill(target.pixels().begin(), target.pixels().end(), Rgba8(255));
    }
    const Image& larger = source.pixels().size() > target.pixels().size() ? source : target;
    const int width = larger.width();
    const int height = larger.height();
    const auto fits = [&](const Image& image) { return image.width() == width && image.height() == height; };
    if (!fits(target)) target = resized(target, width, height);
    const Image stretched = fits(source) ? Image() : resized(source, width, height);
    const std::span<const Rgba8> from = (fits(source) ? source : stretched).pixels();
    const std::span<Rgba8> to = target.pixels();
    for (std::size_t i = 0; i < to.size(); ++i)
        to[i][target_channel] = std::uint8_t(channel_value(from[i], source_channel));
}

bool has_alpha(const Image& image) {
    return std::any_of(image.pixels().begin(), image.pixels().end(),
                       [](const Rgba8& pixel) { return pixel.a != 255; });
}

AlphaMode alpha_mode_for(const Image& image) {
    constexpr int margin = 16;     // Levels that still count as clear or solid, for JPEG's ringing.
    constexpr int edge_width = 3;  // Texels that a soft edge may span.
    const auto is_partial = [&](int x, int y) {
        const int alpha = wrapped_pixel(image, x, y).a;
        return alpha >= margin && alpha <= 255 - margin;
    };
    std::size_t visible = 0;
    std::size_t partial = 0;
    std::size_t veiled = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.at(x, y).a >= margin) ++visible;
            if (!is_partial(x, y)) continue;
            ++partial;
            if (is_partial(x - edge_width, y) && is_partial(x + edge_width, y) &&
                is_partial(x, y - edge_width) && is_partial(x, y + edge_width)) {
                ++veiled;
            }
        }
    }
    if (visible == image.pixels().size() && partial == 0) return AlphaMode::opaque;
    return veiled * 100 > visible || partial * 2 > visible ? AlphaMode::blend : AlphaMode::mask;
}

bool looks_like_normals(const Image& image) {
    const std::span<const Rgba8> pixels = image.pixels();
    const std::size_t stride = pixels.size() / 4099 + 1;
    std::size_t colored = 0;
    std::size_t outward_units = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < pixels.size(); i += stride, ++count) {
        const glm::ivec3 rgb(pixels[i]);
        // Grey is a height, or the blank ground between the islands of a baked map.
        if (std::abs(rgb.r - rgb.g) < 8 && std::abs(rgb.g - rgb.b) < 8) continue;
        ++colored;
        const glm::vec3 normal = glm::vec3(rgb) / 127.5f - 1.0f;
        if (normal.z > 0 && std::abs(glm::length(normal) - 1) < 0.3f) ++outward_units;
    }
    return colored * 20 > count && outward_units * 4 > colored * 3;
}

Image normals_from_heights(const Image& heights, char channel) {
    // MTL gives heights no unit. This makes white stand above black by a hundredth of the image's width.
    const float relief = float(heights.width()) / 100 / 255;
    Image normals(heights.width(), heights.height(), PixelFormat::rgba8);
    for_each_pixel(normals, [&](int x, int y) {
        const auto height = [&](int dx, int dy) {
            return float(channel_value(wrapped_pixel(heights, x + dx, y + dy), channel));
        };
        // Rows run down, and a normal map's +Y is up.
        const glm::vec2 fall =
            glm::vec2(height(-1, 0) - height(1, 0), height(0, 1) - height(0, -1)) * (relief / 2);
        normals.at(x, y) = Rgba8(glm::normalize(glm::vec3(fall, 1)) * 127.5f + 128.0f, 255);
    });
    return normals;
}

}  // namespace tessera
