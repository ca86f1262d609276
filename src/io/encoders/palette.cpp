// Median cut by variance: the group of colours with the greatest squared error is split at its mean, across
// its widest channel, until the palette is full.
#include "io/encoders/palette.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

namespace tessera::encoders {
namespace {

/// A GIF's pixel is either clear or solid. Bayer's pattern makes a share of them solid that matches the
/// alpha, so a soft shadow darkens a page of any colour.
bool is_solid_at(Rgba8 pixel, int x, int y) {
    constexpr std::array<std::array<int, 4>, 4> ranks{
        {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}}};
    return pixel.a >= ranks[y % 4][x % 4] * 16 + 8;
}

/// Colours are counted in cubic cells of this many levels a side.
constexpr int cell_levels = 4;
constexpr int cells_a_side = 256 / cell_levels;
constexpr int cell_count = cells_a_side * cells_a_side * cells_a_side;

int cell_of(const glm::ivec3& color) {
    const glm::uvec3 cell = glm::uvec3(color) / unsigned{cell_levels};
    return int((cell.r * cells_a_side + cell.g) * cells_a_side + cell.b);
}

/// The pixels in one cell.
struct ColorCount {
    glm::dvec3 sum{0};
    double count = 0;

    [[nodiscard]] glm::dvec3 mean() const { return sum / count; }
};

/// Cells that will share one colour. Sums are of whole numbers, so their order cannot change a result.
struct ColorGroup {
    std::span<ColorCount> cells;
    glm::dvec3 mean{0};
    int widest_channel = 0;
    double error = 0;

    explicit ColorGroup(std::span<ColorCount> its_cells) : cells(its_cells) {
        ColorCount all;
        for (const ColorCount& cell : cells) all = {all.sum + cell.sum, all.count + cell.count};
        mean = all.mean();
        glm::dvec3 errors(0);
        for (const ColorCount& cell : cells)
            errors += (cell.mean() - mean) * (cell.mean() - mean) * cell.count;
        for (int channel = 1; channel < 3; ++channel) {
            if (errors[channel] > errors[widest_channel]) widest_channel = channel;
        }
        error = errors.r + errors.g + errors.b;
    }
};

std::vector<ColorCount> count_colors(ConstImageView image, Rgba8 left_out) {
    std::vector<ColorCount> cells;
    std::vector<int> places(cell_count, -1);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Rgba8 pixel = image.row<Rgba8>(y)[x];
            if (pixel == left_out || !is_solid_at(pixel, x, y)) continue;
            const glm::ivec3 color(pixel);
            int& place = places[cell_of(color)];
            if (place < 0) {
                place = int(cells.size());
                cells.emplace_back();
            }
            cells[place].sum += color;
            ++cells[place].count;
        }
    }
    return cells;
}

/// The background comes first.
std::vector<Rgba8> choose_palette(ConstImageView image, Rgba8 background) {
    std::vector<ColorCount> cells = count_colors(image, background);
    std::vector<ColorGroup> groups;
    if (!cells.empty()) groups.emplace_back(cells);
    while (!groups.empty() && groups.size() + 1 < PalettedImage::clear_index) {
        ColorGroup& worst = *std::ranges::max_element(groups, {}, &ColorGroup::error);
        if (worst.cells.size() == 1) break;
        const std::span<ColorCount> whole = worst.cells;
        const auto upper = std::stable_partition(whole.begin(), whole.end(), [&](const ColorCount& cell) {
            return cell.mean()[worst.widest_channel] <= worst.mean[worst.widest_channel];
        });
        worst = ColorGroup({whole.begin(), upper});
        groups.emplace_back(std::span(upper, whole.end()));
    }
    std::vector<Rgba8> palette{{glm::ivec3(background), 255}};
    for (const ColorGroup& group : groups) palette.emplace_back(group.mean + 0.5, 255);
    return palette;
}

std::uint8_t nearest_in(std::span<const Rgba8> palette, const glm::ivec3& color) {
    const auto squared_distance = [&](const Rgba8& entry) {
        const glm::ivec3 step = glm::ivec3(entry) - color;
        return step.r * step.r + step.g * step.g + step.b * step.b;
    };
    return std::uint8_t(std::ranges::min_element(palette, {}, squared_distance) - palette.begin());
}

/// Bayer's ordered dither, in levels. Unlike error diffusion, it stands still from frame to frame.
int dither_at(int x, int y) {
    constexpr std::array<std::array<int, 4>, 4> offsets{
        {{-3, 0, -2, 1}, {2, -1, 3, -1}, {-2, 1, -3, 0}, {3, 0, 2, -1}}};
    return offsets[y % 4][x % 4];
}

}  // namespace

PalettedImage quantize(ConstImageView image) {
    const Rgba8 background = *image.row<Rgba8>(0);
    PalettedImage result{choose_palette(image, background), {}};
    result.indices.reserve(std::size_t(image.width) * image.height);
    std::vector<std::optional<std::uint8_t>> nearest(cell_count);
    const auto index_of = [&](Rgba8 pixel, int x, int y) -> std::uint8_t {
        if (!is_solid_at(pixel, x, y)) return PalettedImage::clear_index;
        if (pixel == background) return 0;
        const glm::ivec3 color = glm::clamp(glm::ivec3(pixel) + dither_at(x, y), 0, 255);
        std::optional<std::uint8_t>& known = nearest[cell_of(color)];
        if (!known) known = nearest_in(result.palette, color / cell_levels * cell_levels + cell_levels / 2);
        return *known;
    };
    for (int y = 0; y < image.height; ++y) {
        const Rgba8* row = image.row<Rgba8>(y);
        for (int x = 0; x < image.width; ++x) result.indices.push_back(index_of(row[x], x, y));
    }
    return result;
}

}  // namespace tessera::encoders
