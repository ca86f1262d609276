#include "io/obj/mtl_map_options.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tessera {
namespace {

/// An image grows to keep its detail when it has to hold several of its own repeats.
int placed_size(int size, int axis, const MtlPlacement& own, const MtlPlacement& wanted) {
    constexpr double largest_grown_size = 4096;
    const double repeats = std::ceil(std::abs(double(own.scale[axis]) / wanted.scale[axis]));
    return int(std::max<double>(size, std::min(size * repeats, largest_grown_size)));
}

/// Along one axis, the texel of the old image that each texel of the new one shows.
/// Axis 1 runs down the image, where the file's V runs up.
std::vector<int> source_texels(int size, int axis, const MtlPlacement& own, const MtlPlacement& wanted) {
    const double repeats = double(own.scale[axis]) / wanted.scale[axis];
    std::vector<int> texels(std::size_t(placed_size(size, axis, own, wanted)));
    const auto upright = [&](double at) { return axis == 1 ? 1 - at : at; };
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const double center = upright((double(i) + 0.5) / double(texels.size()));
        const double at = upright((center - wanted.offset[axis]) * repeats + own.offset[axis]);
        texels[i] = int(std::clamp((own.clamp ? at : at - std::floor(at)) * size, 0.0, size - 1.0));
    }
    return texels;
}

}  // namespace

MtlPlacement shared_placement(const MtlPlacement& first, const MtlPlacement& second) {
    if (first == second) return first;
    MtlPlacement shared{.clamp = first.clamp && second.clamp};
    if (first.clamp || second.clamp) return shared;
    // One period of the coarser map, if the finer one repeats in step with it; else the unit square.
    for (int axis = 0; axis < 2; ++axis) {
        const auto [coarse, fine] = std::minmax({std::abs(first.scale[axis]), std::abs(second.scale[axis])});
        if (coarse > 0 && fine / coarse == std::round(fine / coarse)) shared.scale[axis] = coarse;
    }
    return shared;
}

std::uint64_t texels_added_by_placement(int width, int height, const MtlPlacement& own,
                                        const MtlPlacement& wanted) {
    if (own == wanted) return 0;
    return std::uint64_t(placed_size(width, 0, own, wanted)) * placed_size(height, 1, own, wanted) -
           std::uint64_t(width) * height;
}

Image with_placement(Image image, const MtlPlacement& own, const MtlPlacement& wanted) {
    if (own == wanted || image.width() == 0) return image;
    const std::vector<int> columns = source_texels(image.width(), 0, own, wanted);
    const std::vector<int> rows = source_texels(image.height(), 1, own, wanted);
    Image placed(int(columns.size()), int(rows.size()), image.format());
    for (int y = 0; y < placed.height(); ++y) {
        for (int x = 0; x < placed.width(); ++x) placed.at(x, y) = image.at(columns[x], rows[y]);
    }
    return placed;
}

void apply_value_range(Image& image, const MtlMap& map) {
    if (!map.has_value_range() || image.width() == 0) return;
    for (Rgba8& pixel : image.pixels()) {
        const glm::vec3 value = map.base * 255 + map.gain * glm::vec3(pixel);
        pixel = Rgba8(glm::clamp(value, 0.0f, 255.0f) + 0.5f, pixel.a);
    }
}

}  // namespace tessera
