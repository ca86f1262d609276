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

/// The compilers' own vector of four floats, which keeps a texel in one register where glm's does not.
using Texel = float __attribute__((vector_size(16), aligned(4), may_alias));

struct PyramidLevel {
    ImageView colors, weights;
    /// The texels that hold something.
    Rect area;
};

/// The texels of the next level that cover an area.
Rect halved(const Rect& area) {
    return {area.x / 2, area.y / 2, (area.right() + 1) / 2 - area.x / 2,
            (area.bottom() + 1) / 2 - area.y / 2};
}

int column_within(int x, const Rect& area) { return std::clamp(x, area.x, area.right() - 1); }
int row_within(int y, const Rect& area) { return std::clamp(y, area.y, area.bottom() - 1); }

const Texel* texel_row(const ConstImageView& image, int y) {
    return reinterpret_cast<const Texel*>(image.row<std::byte>(y));
}
Texel* texel_row(const ImageView& image, int y) { return reinterpret_cast<Texel*>(image.row<std::byte>(y)); }

TESSERA_INLINE Texel limited(Texel color) {
    const Texel limit = Texel{} + brightest_blurred;
    return color < limit ? color : limit;
}

/// Means of 2 x 2 pixels. This level has the most texels, and so gets the cheapest filter.
void average_pixels(const BlurPyramid::Source& from, const PyramidLevel& to, const Rect& texels) {
    const Rect area = from.area;
    for (int y = texels.y; y < texels.bottom(); ++y) {
        const Texel* upper = texel_row(from.colors, row_within(2 * y, area));
        const Texel* lower = texel_row(from.colors, row_within(2 * y + 1, area));
        Texel* means = texel_row(to.colors, y);
        for (int x = texels.x; x < texels.right(); ++x) {
            const int left = std::max(2 * x, area.x);
            const int right = std::min(2 * x + 1, area.right() - 1);
            means[x] = limited((upper[left] + upper[right] + lower[left] + lower[right]) * 0.25f);
        }
        std::fill_n(to.weights.row<float>(y) + texels.x, texels.width, 1.0f);
    }
}

/// The same where some pixels are left out. A texel that has none of its own borrows those around it, since
/// a bilinear lookup beside it would still read it.
void average_background_pixels(const BlurPyramid::Source& from, const PyramidLevel& to, const Rect& texels) {
    const auto average = [&](int x, int y, int reach) {
        Texel sum{};
        float weights = 0;
        for (int tap_y = 2 * y - reach; tap_y < 2 * y + 2 + reach; ++tap_y) {
            const int row = row_within(tap_y, from.area);
            const float* opaque = from.depths.opaque.row<float>(row);
            const float* glass = from.depths.nearest_glass.row<float>(row);
            for (int tap_x = 2 * x - reach; tap_x < 2 * x + 2 + reach; ++tap_x) {
                const int column = column_within(tap_x, from.area);
                const float weight =
                    BackdropDepths::is_before_glass(opaque[column], glass[column]) ? left_out_weight : 1;
                sum += texel_row(from.colors, row)[column] * weight;
                weights += weight;
            }
        }
        texel_row(to.colors, y)[x] = limited(sum / weights);
        return weights;
    };
    for (int y = texels.y; y < texels.bottom(); ++y) {
        for (int x = texels.x; x < texels.right(); ++x) {
            const float weights = average(x, y, 0);
            if (weights < 1) average(x, y, 1);
            to.weights.row<float>(y)[x] = weights / 4;
        }
    }
}

/// A tent of 4 x 4 texels, whose repeated use comes close to a Gaussian.
void blur_row(const PyramidLevel& from, const PyramidLevel& to, int y) {
    std::array<const std::byte*, 4> colors{};
    std::array<const float*, 4> weights{};
    for (int tap = 0; tap < 4; ++tap) {
        colors[tap] = from.colors.row<std::byte>(row_within(2 * y - 1 + tap, from.area));
        weights[tap] = from.weights.row<float>(row_within(2 * y - 1 + tap, from.area));
    }
    struct Sum {
        Texel color;
        float weight;
    };
    const Rect source = from.area;
    const auto column_sum = [&](int x) __attribute__((always_inline)) {
        const int at = column_within(x, source);
        const auto color = [&](int tap) {
            return reinterpret_cast<const Texel*>(colors[tap])[at] * weights[tap][at];
        };
        return Sum{color(0) + color(3) + 3 * (color(1) + color(2)),
                   weights[0][at] + weights[3][at] + 3 * (weights[1][at] + weights[2][at])};
    };
    Texel* out_colors = texel_row(to.colors, y);
    float* out_weights = to.weights.row<float>(y);
    // Neighbouring texels share two of their columns.
    Sum first = column_sum(2 * to.area.x - 1);
    Sum second = column_sum(2 * to.area.x);
    for (int x = to.area.x, end = to.area.right(); x < end; ++x) {
        const Sum third = column_sum(2 * x + 1);
        const Sum fourth = column_sum(2 * x + 2);
        const float weight = first.weight + fourth.weight + 3 * (second.weight + third.weight);
        out_colors[x] = (first.color + fourth.color + 3 * (second.color + third.color)) / weight;
        out_weights[x] = weight / 64;
        first = third;
        second = fourth;
    }
}

/// Repeats a level's outermost texels, for bilinear lookups at the edge of its area.
void add_border(const PyramidLevel& level) {
    const Rect& area = level.area;
    const Rect grown = Rect{area.x - 1, area.y - 1, area.width + 2, area.height + 2}.intersect(
        {0, 0, level.colors.width, level.colors.height});
    for (int y = area.y; y < area.bottom(); ++y) {
        Texel* row = texel_row(level.colors, y);
        row[grown.x] = row[area.x];
        row[grown.right() - 1] = row[area.right() - 1];
    }
    for (const int y : {grown.y, grown.bottom() - 1}) {
        const Texel* from = texel_row(level.colors, row_within(y, area));
        for (int x = grown.x; x < grown.right(); ++x) texel_row(level.colors, y)[x] = from[x];
    }
}

}  // namespace

void BlurPyramid::build(const Source& source, Update update) {
    const glm::ivec2 size(source.colors.width, source.colors.height);
    // The top level is four to eight texels across. The size is rounded up so that each level halves exactly.
    top_level_ = std::max(int(std::bit_width(unsigned(std::max(size.x, size.y)))) - 3, 1);
    const glm::ivec2 half_size = (((size - 1) >> top_level_) + 1) << (top_level_ - 1);
    Texture& colors = sized(colors_, half_size, PixelFormat::rgba32f, Mipmaps::yes);
    Texture& weights = sized(weights_, half_size, PixelFormat::r32f, Mipmaps::yes);

    PyramidLevel level{colors.view(), weights.view(), halved(source.area)};
    first_level_ = level.colors;
    const Rect& cells = source.cells.range();
    loops::parallel_for(cells.y, cells.bottom(), [&](int row) {
        for (int column = cells.x; column < cells.right(); ++column) {
            const CellGrid::Cell& cell = source.cells.at(column, row);
            if (update == Update::changed_cells && !cell.is_changed) continue;
            const auto average = cell.has_foreground ? average_background_pixels : average_pixels;
            average(source, level, halved(source.cells.pixels_of(column, row)));
        }
    });
    add_border(level);
    for (int mip = 1; mip < top_level_; ++mip) {
        const PyramidLevel coarser{colors.view(mip), weights.view(mip), halved(level.area)};
        loops::parallel_for(coarser.area.y, coarser.area.bottom(),
                            [&](int y) { blur_row(level, coarser, y); });
        level = coarser;
        add_border(level);
    }
}

Vec4 BlurPyramid::color_at(const Vec2& pixel, const Float& level) const {
    const glm::vec2 to_uv = 0.5f / glm::vec2(first_level_.width, first_level_.height);
    return sample_level(colors_.value(), pixel * to_uv, clamp(level, 1, top_level_) - 1,
                        Sampler::trilinear(Wrap::clamp));
}

float BlurPyramid::brightest_in(const Rect& pixels) const {
    const Rect texels = halved(pixels);
    Texel brightest{};
    for (int y = texels.y; y < texels.bottom(); ++y) {
        const Texel* row = texel_row(first_level_, y);
        for (int x = texels.x; x < texels.right(); ++x) brightest = row[x] > brightest ? row[x] : brightest;
    }
    return std::max({brightest[0], brightest[1], brightest[2]});
}

}  // namespace tessera::detail::inline TESSERA_ISA
