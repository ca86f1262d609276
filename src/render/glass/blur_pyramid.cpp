#include "render/glass/blur_pyramid.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <glm/common.hpp>

#include "loops.hpp"
#include "render/reused_texture.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Not 0, so that a texel with nothing else in it still has a mean.
constexpr float left_out_weight = 1e-4f;
/// Keeps an infinite pixel from turning its surroundings into NaN.
constexpr float brightest_blurred = 65504;

/// Among depths, things count for more than the void around them, so that rays find even thin ones.
constexpr float empty_weight = 1 / 16.0f;

/// Colour and depth are each multiplied by their weight.
struct WeightedTexel {
    glm::vec4 color{0};
    float depth = 0, color_weight = 0, depth_weight = 0;

    TESSERA_INLINE static WeightedTexel of(const glm::vec4& color, float depth, float color_weight,
                                           float depth_weight) {
        return {color * color_weight, depth * depth_weight, color_weight, depth_weight};
    }
    TESSERA_INLINE void add(const WeightedTexel& other, float share = 1) {
        color += other.color * share;
        depth += other.depth * share;
        color_weight += other.color_weight * share;
        depth_weight += other.depth_weight * share;
    }
};

struct PyramidLevel {
    ImageView colors, depths, color_weights, depth_weights;
    Rect area;

    [[nodiscard]] TESSERA_INLINE WeightedTexel load(int x, int y) const {
        return WeightedTexel::of(colors.row<glm::vec4>(y)[x], depths.row<float>(y)[x],
                                 color_weights.row<float>(y)[x], depth_weights.row<float>(y)[x]);
    }
    TESSERA_INLINE void store(int x, int y, const WeightedTexel& sum) const {
        colors.row<glm::vec4>(y)[x] = sum.color * (1 / sum.color_weight);
        depths.row<float>(y)[x] = sum.depth / sum.depth_weight;
        color_weights.row<float>(y)[x] = sum.color_weight;
        depth_weights.row<float>(y)[x] = sum.depth_weight;
    }
};

/// The texels of the next level that cover an area, and one more on each side for bilinear lookups.
Rect halved(const Rect& area, const ImageView& level) {
    const glm::ivec2 first = glm::ivec2(area.x, area.y) / 2 - 1;
    const glm::ivec2 end = (glm::ivec2(area.right(), area.bottom()) + 1) / 2 + 1;
    return Rect{first.x, first.y, end.x - first.x, end.y - first.y}.intersect(
        {0, 0, level.width, level.height});
}

int column_within(int x, const Rect& area) { return std::clamp(x, area.x, area.right() - 1); }
int row_within(int y, const Rect& area) { return std::clamp(y, area.y, area.bottom() - 1); }

/// The mean of 2 x 2 pixels. This level has the most texels, and so gets the cheapest filter.
[[gnu::flatten]] void average_row(const BlurPyramid::Source& from, const PyramidLevel& to, int y) {
    const std::array rows{row_within(2 * y, from.area), row_within(2 * y + 1, from.area)};
    for (int x = to.area.x; x < to.area.right(); ++x) {
        WeightedTexel sum;
        for (const int row : rows) {
            for (const int column : {column_within(2 * x, from.area), column_within(2 * x + 1, from.area)}) {
                const float depth = from.depths.row<float>(row)[column];
                const float glass = from.glass_depths.row<float>(row)[column];
                const float weight = glass > 0 && depth > glass ? left_out_weight : 1;
                sum.add(WeightedTexel::of(from.colors.row<glm::vec4>(row)[column],
                                          depth > 0 ? depth : from.empty_depth, weight,
                                          depth > 0 ? weight : empty_weight));
            }
        }
        sum.color = glm::min(sum.color, brightest_blurred * sum.color_weight);
        to.store(x, y, sum);
    }
}

/// A tent of 4 x 4 texels, whose repeated use comes close to a Gaussian.
[[gnu::flatten]] void blur_row(const PyramidLevel& from, const PyramidLevel& to, int y) {
    constexpr std::array tent{0.125f, 0.375f, 0.375f, 0.125f};
    const auto column_sum = [&](int x) {
        const int column = column_within(x, from.area);
        WeightedTexel sum;
        for (int tap = 0; tap < 4; ++tap) {
            const int row = row_within(2 * y - 1 + tap, from.area);
            sum.add(from.load(column, row), tent[tap]);
        }
        return sum;
    };
    // Neighbouring texels share two of their columns.
    std::array<WeightedTexel, 4> columns{{{}, {}, column_sum(2 * to.area.x - 1), column_sum(2 * to.area.x)}};
    for (int x = to.area.x; x < to.area.right(); ++x) {
        columns = {columns[2], columns[3], column_sum(2 * x + 1), column_sum(2 * x + 2)};
        WeightedTexel sum;
        for (int tap = 0; tap < 4; ++tap) sum.add(columns[tap], tent[tap]);
        to.store(x, y, sum);
    }
}

}  // namespace

void BlurPyramid::build(const Source& source) {
    const glm::ivec2 size(source.colors.width, source.colors.height);
    // The top level is four to eight texels across. The size is rounded up so that each level halves exactly.
    top_level_ = std::max(int(std::bit_width(unsigned(std::max(size.x, size.y)))) - 3, 1);
    const glm::ivec2 half_size = (((size - 1) >> top_level_) + 1) << (top_level_ - 1);
    sized(colors_, half_size, PixelFormat::rgba32f, Mipmaps::yes);
    sized(depths_, half_size, PixelFormat::r32f, Mipmaps::yes);
    sized(color_weights_, half_size, PixelFormat::r32f, Mipmaps::yes);
    sized(depth_weights_, half_size, PixelFormat::r32f, Mipmaps::yes);

    PyramidLevel finer{.area = source.area};
    for (int mip = 0; mip < top_level_; ++mip) {
        const ImageView colors = colors_->view(mip);
        const PyramidLevel level{colors, depths_->view(mip), color_weights_->view(mip),
                                 depth_weights_->view(mip), halved(finer.area, colors)};
        loops::parallel_for(level.area.y, level.area.bottom(), [&](int y) {
            mip == 0 ? average_row(source, level, y) : blur_row(finer, level, y);
        });
        finer = level;
    }
}

Vec4 BlurPyramid::read(const Texture& texture, const Vec2& pixel, const Float& level) const {
    const glm::vec2 to_uv = 0.5f / glm::vec2(texture.width(), texture.height());
    return sample_level(texture, pixel * to_uv, clamp(level, 1, top_level_) - 1,
                        Sampler::trilinear(Wrap::clamp));
}

Vec4 BlurPyramid::color_at(const Vec2& pixel, const Float& level) const {
    return read(colors_.value(), pixel, level);
}

Float BlurPyramid::depth_at(const Vec2& pixel, const Float& level) const {
    return read(depths_.value(), pixel, level).x;
}

}  // namespace tessera::detail::inline TESSERA_ISA
