#include "render/glass/depth_grid.hpp"

#include <algorithm>
#include <bit>

#include "loops.hpp"
#include "render/glass/screen_space.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Things count for more than the void around them, so that rays find even thin ones.
constexpr float empty_weight = 1 / 16.0f;
/// What stands before the glass hardly counts, since no ray can hit it.
constexpr float foreground_weight = 1e-4f;
/// Depths are read at up to this many places along each side of a cell.
constexpr int readings_across = 4;

/// A weighted sum of a cell's depths, and the sum of the weights.
glm::vec2 sum_of_depths(const BackdropDepths& depths, const Rect& cell, float empty_depth) {
    const Rect texels = cell.intersect(depths.area);
    const int stride = std::max(cell.width / readings_across, 1);
    glm::vec2 sum(0);
    for (int y = texels.y + std::min(stride, texels.height) / 2; y < texels.bottom(); y += stride) {
        for (int x = texels.x + std::min(stride, texels.width) / 2; x < texels.right(); x += stride) {
            const float depth = depths.opaque.row<float>(y)[x];
            const bool is_foreground =
                BackdropDepths::is_before_glass(depth, depths.nearest_glass.row<float>(y)[x]);
            sum += depth > 0 ? glm::vec2(depth, 1) * (is_foreground ? foreground_weight : 1)
                             : glm::vec2(empty_depth, 1) * empty_weight;
        }
    }
    return sum;
}

}  // namespace

void DepthGrid::build(const BackdropDepths& depths, glm::ivec2 size, float empty_depth) {
    const glm::ivec2 texels(depths.opaque.width, depths.opaque.height);
    const int side = std::max(int(std::bit_floor(unsigned(std::max(texels.x, texels.y)))) / 64, 1);
    cells_per_pixel_ = glm::vec2(texels) / glm::vec2(size * side);
    range_ = resized(depths.area, glm::ivec2(side), glm::ivec2(1));
    depth_sums_.resize(std::size_t(range_.width) * range_.height);
    loops::parallel_for(0, range_.height, [&](int y) {
        for (int x = 0; x < range_.width; ++x) {
            const Rect cell{(range_.x + x) * side, (range_.y + y) * side, side, side};
            depth_sums_[y * range_.width + x] = sum_of_depths(depths, cell, empty_depth);
        }
    });
    blur_depths();
}

void DepthGrid::blur_depths() {
    const auto index_near = [&](int x, int y) {
        return std::clamp(y, 0, range_.height - 1) * range_.width + std::clamp(x, 0, range_.width - 1);
    };
    const auto along_row = [&](int x, int y) {
        return depth_sums_[index_near(x - 1, y)] + 2.0f * depth_sums_[index_near(x, y)] +
               depth_sums_[index_near(x + 1, y)];
    };
    depths_.resize(depth_sums_.size());
    quads_.resize(depth_sums_.size());
    for (int y = 0; y < range_.height; ++y) {
        for (int x = 0; x < range_.width; ++x) {
            const glm::vec2 sum = along_row(x, y - 1) + 2.0f * along_row(x, y) + along_row(x, y + 1);
            depths_[index_near(x, y)] = sum.x / sum.y;
        }
    }
    for (int y = 0; y < range_.height; ++y) {
        for (int x = 0; x < range_.width; ++x) {
            quads_[index_near(x, y)] = {depths_[index_near(x, y)], depths_[index_near(x + 1, y)],
                                        depths_[index_near(x, y + 1)], depths_[index_near(x + 1, y + 1)]};
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
