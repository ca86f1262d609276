#include "render/glass/blur_pyramid.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <glm/common.hpp>

#include "loops.hpp"
#include "render/glass/screen_space.hpp"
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

int column_within(int x, const Rect& area) { return std::clamp(x, area.x, area.right() - 1); }
int row_within(int y, const Rect& area) { return std::clamp(y, area.y, area.bottom() - 1); }

Texel* texel_row(const ImageView& image, int y) { return reinterpret_cast<Texel*>(image.row<std::byte>(y)); }

TESSERA_INLINE Texel limited(Texel color) {
    const Texel limit = Texel{} + brightest_blurred;
    return color < limit ? color : limit;
}

/// Returns how many texels it leaves out. Those beside the foreground are among them, since with several
/// samples they may hold a part of it.
int weigh_row(const BackdropDepths& depths, int y, float* weights) {
    const Rect area = depths.area;
    const auto foreground_in = [&](int row) {
        return [opaque = depths.opaque.row<float>(row_within(row, area)),
                glass = depths.nearest_glass.row<float>(row_within(row, area))](int x) {
            return int{BackdropDepths::is_before_glass(opaque[x], glass[x])};
        };
    };
    const auto above = foreground_in(y - 1);
    const auto own = foreground_in(y);
    const auto below = foreground_in(y + 1);
    int count = 0;
    const auto weigh = [&](int x, int is_left_out) {
        weights[x] = is_left_out != 0 ? left_out_weight : 1;
        count += is_left_out;
    };
    const int last = area.right() - 1;
    for (int x = area.x + 1; x < last; ++x) weigh(x, above(x) | own(x - 1) | own(x) | own(x + 1) | below(x));
    for (const int x : {area.x, last}) weigh(x, own(x));
    return count;
}

/// A texel that is left out borrows the colour of those around it, since a bilinear lookup would still read
/// it.
void fill_gaps(const PyramidLevel& level, int y) {
    constexpr int reach = 2;
    for (int x = level.area.x; x < level.area.right(); ++x) {
        if (level.weights.row<float>(y)[x] == 1) continue;
        const Rect around = with_margin({x, y, 1, 1}, reach).intersect(level.area);
        Texel sum{};
        float count = 0;
        for (int row = around.y; row < around.bottom(); ++row) {
            for (int column = around.x; column < around.right(); ++column) {
                if (level.weights.row<float>(row)[column] < 1) continue;
                sum += texel_row(level.colors, row)[column];
                ++count;
            }
        }
        if (count > 0) texel_row(level.colors, y)[x] = sum / count;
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
        out_colors[x] = limited((first.color + fourth.color + 3 * (second.color + third.color)) / weight);
        out_weights[x] = weight / 64;
        first = third;
        second = fourth;
    }
}

/// Repeats a level's outermost texels, for bilinear lookups at the edge of its area.
void add_border(const PyramidLevel& level) {
    const Rect& area = level.area;
    const Rect grown = with_margin(area, 1).intersect({0, 0, level.colors.width, level.colors.height});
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

Texture& BlurPyramid::begin(glm::ivec2 size) {
    // The top level is four to eight texels across. The size is rounded up so that each level halves exactly.
    top_level_ = std::max(int(std::bit_width(unsigned(std::max(size.x, size.y)))) - 3, 2);
    const glm::ivec2 padded = (((size - 1) >> top_level_) + 1) << (top_level_ - 1);
    uv_per_pixel_ = glm::vec2((size + 1) / 2) / glm::vec2(size * padded);
    sized(weights_, padded, PixelFormat::r32f, Mipmaps::yes);
    return sized(colors_, padded, PixelFormat::rgba32f, Mipmaps::yes);
}

void BlurPyramid::leave_out_foreground(const BackdropDepths& depths) {
    area_ = depths.area;
    left_out_.resize(area_.bottom());
    const ImageView weights = weights_.value().view();
    loops::parallel_for(area_.y, area_.bottom(),
                        [&](int y) { left_out_[y] = weigh_row(depths, y, weights.row<float>(y)); });
}

void BlurPyramid::blur() {
    Texture& colors = colors_.value();
    Texture& weights = weights_.value();
    PyramidLevel level{colors.view(), weights.view(), area_};
    loops::parallel_for(area_.y, area_.bottom(), [&](int y) {
        if (left_out_[y] > 0) fill_gaps(level, y);
    });
    add_border(level);
    for (int mip = 1; mip < top_level_; ++mip) {
        const PyramidLevel coarser{colors.view(mip), weights.view(mip),
                                   resized(level.area, glm::ivec2(2), glm::ivec2(1))};
        loops::parallel_for(coarser.area.y, coarser.area.bottom(),
                            [&](int y) { blur_row(level, coarser, y); });
        level = coarser;
        add_border(level);
    }
}

Vec4 BlurPyramid::color_at(const Vec2& pixel, const Float& level) const {
    return sample_level(colors_.value(), pixel * uv_per_pixel_, clamp(level, 1, top_level_) - 1,
                        Sampler::trilinear(Wrap::clamp));
}

}  // namespace tessera::detail::inline TESSERA_ISA
