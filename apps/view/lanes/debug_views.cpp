#include "view/lanes/debug_views.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vector_relational.hpp>
#include <tbb/parallel_for.h>

namespace tessera::view {
namespace {

// Colours in this file are as the display shows them, not linear.
constexpr glm::vec3 nothing_drawn(0.10f, 0.11f, 0.13f);

/// Sets each pixel to `color_at(x, y)`.
template <class Function>
void paint_each(Image& picture, const Function& color_at) {
    tbb::parallel_for(0, picture.height(), [&](int y) {
        Rgba8* row = &picture.at(0, y);
        for (int x = 0, width = picture.width(); x < width; ++x) {
            // In this order of operands, NaN becomes 0.
            const glm::vec3 color = glm::min(glm::max(glm::vec3(0), color_at(x, y)), 1.0f);
            row[x] = Rgba8(color * 255.0f + 0.5f, 255);
        }
    });
}

glm::vec3 color_in(const Image& picture, int x, int y) { return glm::vec3(picture.at(x, y)) * (1.0f / 255); }

float grey_of(const glm::vec3& color) { return glm::dot(color, glm::vec3(0.3f, 0.6f, 0.1f)); }

/// Of the values above 0, which stands for nothing.
ValueRange range_of(std::span<const float> values) {
    ValueRange range{std::numeric_limits<float>::infinity(), 0};
    for (const float value : values) {
        if (value > 0) range = {std::min(range.low, value), std::max(range.high, value)};
    }
    return {std::min(range.low, range.high), range.high};
}

float share_of(const ValueRange& range, float value) {
    return range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5f;
}

glm::vec3 near_to_far(float share) { return glm::mix(glm::vec3(1), glm::vec3(0.18f, 0.2f, 0.26f), share); }

/// Blue, cyan, green, yellow, red.
glm::vec3 heat(float share) {
    return glm::clamp(2.0f - glm::abs(4 * share - glm::vec3(4, 2, 0)), 0.0f, 1.0f);
}

}  // namespace

void show_normals(const Image& normals, Image& picture) {
    paint_each(picture, [&](int x, int y) {
        const glm::vec3 normal = normals.at<glm::vec4>(x, y);
        return normal == glm::vec3(0) ? nothing_drawn : normal * 0.5f + 0.5f;
    });
}

void show_uvs(const Image& uvs, const Image& normals, Image& picture) {
    paint_each(picture, [&](int x, int y) {
        const glm::vec3 normal = normals.at<glm::vec4>(x, y);
        if (normal == glm::vec3(0)) return nothing_drawn;
        // A little shading keeps the shape of surfaces without UVs.
        const float light = 0.75f + 0.25f * glm::dot(normal, glm::vec3(0.36f, 0.8f, 0.48f));
        const glm::vec2 uv = uvs.at<glm::vec4>(x, y), within_pair = glm::fract(uv * 8.0f);
        const bool is_dark = (within_pair.x < 0.5f) != (within_pair.y < 0.5f);
        return glm::vec3(glm::fract(uv), 0.6f) * (is_dark ? 0.75f * light : light);
    });
}

ValueRange show_depth(const Image& depth, Image& picture) {
    const ValueRange range = range_of(depth.pixels<float>());
    paint_each(picture, [&](int x, int y) {
        const float distance = depth.at<float>(x, y);
        return distance > 0 ? near_to_far(share_of(range, distance)) : nothing_drawn;
    });
    return range;
}

void show_shadow_map(const Texture& map, const Rect& drawn, Image& picture) {
    const float texels_per_pixel =
        std::max(float(map.width()) / float(picture.width()), float(map.height()) / float(picture.height()));
    const glm::vec2 map_size(map.width(), map.height()),
        middle = glm::vec2(picture.width(), picture.height()) / 2.0f;
    const float* texels = reinterpret_cast<const float*>(map.texels()) + map.level_starts()[0];
    constexpr float outside = -1;
    Image depth(picture.width(), picture.height(), PixelFormat::r32f);
    for (int y = 0; y < depth.height(); ++y) {
        for (int x = 0; x < depth.width(); ++x) {
            const glm::ivec2 at =
                glm::floor((glm::vec2(x, y) + 0.5f - middle) * texels_per_pixel + map_size / 2.0f);
            const bool inside = !drawn.intersect({at.x, at.y, 1, 1}).empty();
            depth.at<float>(x, y) = inside ? texels[std::ptrdiff_t{at.y} * map.pitch() + at.x] : outside;
        }
    }
    const ValueRange range = range_of(depth.pixels<float>());
    paint_each(picture, [&](int x, int y) {
        const float nearness = depth.at<float>(x, y);
        if (nearness == outside) return nothing_drawn;
        // The root spreads out a perspective map, whose values crowd at the far end.
        return nearness > 0 ? near_to_far(1 - std::sqrt(share_of(range, nearness))) : glm::vec3(0);
    });
}

BadPixels show_bad_pixels(const Image& light, Image& picture) {
    BadPixels bad;
    for (const glm::vec4& value : light.pixels<glm::vec4>()) {
        const bool is_nan = glm::any(glm::isnan(value));
        bad.nan += int(is_nan);
        bad.infinite += int(!is_nan && glm::any(glm::isinf(value)));
    }
    paint_each(picture, [&](int x, int y) {
        const glm::vec4 value = light.at<glm::vec4>(x, y);
        if (glm::any(glm::isnan(value))) return glm::vec3(1, 0, 1);
        if (glm::any(glm::isinf(value))) return glm::vec3(0, 1, 1);
        return glm::vec3(0.6f * std::sqrt(std::clamp(grey_of(value), 0.0f, 1.0f)));
    });
    return bad;
}

void show_edges(const Image& ids, const Image& triangles, Image& picture) {
    const int factor = ids.width() / picture.width();
    const auto surface_at = [&](int x, int y) {
        x = std::min(x, ids.width() - 1);
        y = std::min(y, ids.height() - 1);
        return std::pair(ids.at<std::uint32_t>(x, y), triangles.at<std::uint32_t>(x, y));
    };
    paint_each(picture, [&](int x, int y) {
        int edges = 0;
        for (int v = y * factor; v < (y + 1) * factor; ++v) {
            for (int u = x * factor; u < (x + 1) * factor; ++u) {
                const auto here = surface_at(u, v);
                edges += int(here != surface_at(u + 1, v) || here != surface_at(u, v + 1));
            }
        }
        return glm::mix(color_in(picture, x, y) * 0.55f, glm::vec3(0.75f, 0.92f, 1),
                        0.8f * float(edges) / float(factor * factor));
    });
}

float show_cost(const Image& cost, Image& picture) {
    // Not the maximum: one tile whose thread was interrupted would leave all others blue.
    std::vector<float> sorted(cost.pixels<float>().begin(), cost.pixels<float>().end());
    const auto high = sorted.begin() + std::ptrdiff_t(sorted.size() * 97 / 100);
    std::nth_element(sorted.begin(), high, sorted.end());
    paint_each(picture, [&](int x, int y) {
        const float share = std::min(1.0f, share_of({0, *high}, cost.at<float>(x, y)));
        return glm::mix(glm::vec3(grey_of(color_in(picture, x, y))), heat(share), 0.45f);
    });
    return *high;
}

void lay_over_checkers(Image& picture, int square) {
    paint_each(picture, [&](int x, int y) {
        const glm::vec3 behind((x / square + y / square) % 2 == 0 ? 0.42f : 0.34f);
        return glm::mix(behind, color_in(picture, x, y), float(picture.at(x, y).a) / 255);
    });
}

}  // namespace tessera::view
