#include "render/glass/cell_grid.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "loops.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Things count for more than the void around them, so that rays find even thin ones.
constexpr float empty_weight = 1 / 16.0f;
/// What stands before the glass hardly counts, since no ray can hit it.
constexpr float foreground_weight = 1e-4f;
/// Depths are read at up to this many places along each side of a cell.
constexpr int readings_across = 4;

}  // namespace

void CellGrid::survey(const BackdropDepths& depths, const Rect& area, float empty_depth) {
    area_ = area;
    shift_ =
        std::max(int(std::bit_width(unsigned(std::max(depths.opaque.width, depths.opaque.height)))) - 7, 1);
    const glm::ivec2 first = glm::ivec2(area.x, area.y) >> shift_;
    const glm::ivec2 last = glm::ivec2(area.right() - 1, area.bottom() - 1) >> shift_;
    range_ = {first.x, first.y, last.x - first.x + 1, last.y - first.y + 1};
    cells_.resize(std::size_t(range_.width) * range_.height);
    depth_sums_.resize(cells_.size());
    loops::parallel_for(range_.y, range_.bottom(), [&](int row) {
        for (int column = range_.x; column < range_.right(); ++column)
            survey_cell(depths, empty_depth, column, row);
    });
    blur_depths();
}

void CellGrid::survey_cell(const BackdropDepths& depths, float empty_depth, int column, int row) {
    const Rect pixels = pixels_of(column, row);
    // Counts, since the compiler makes vector code of those.
    int glass_pixels = 0;
    int foreground_pixels = 0;
    for (int y = pixels.y; y < pixels.bottom(); ++y) {
        const float* opaque = depths.opaque.row<float>(y);
        const float* glass = depths.nearest_glass.row<float>(y);
        for (int x = pixels.x; x < pixels.right(); ++x) {
            glass_pixels += int{glass[x] > 0};
            foreground_pixels += int{BackdropDepths::is_before_glass(opaque[x], glass[x])};
        }
    }
    cells_[index_of(column, row)] = {.has_glass = glass_pixels > 0, .has_foreground = foreground_pixels > 0};

    const int stride = std::max((1 << shift_) / readings_across, 1);
    glm::vec2 sum(0);
    for (int y = pixels.y + std::min(stride, pixels.height) / 2; y < pixels.bottom(); y += stride) {
        for (int x = pixels.x + std::min(stride, pixels.width) / 2; x < pixels.right(); x += stride) {
            const float depth = depths.opaque.row<float>(y)[x];
            const bool is_foreground =
                BackdropDepths::is_before_glass(depth, depths.nearest_glass.row<float>(y)[x]);
            sum += depth > 0 ? glm::vec2(depth, 1) * (is_foreground ? foreground_weight : 1)
                             : glm::vec2(empty_depth, 1) * empty_weight;
        }
    }
    depth_sums_[index_of(column, row)] = sum;
}

void CellGrid::blur_depths() {
    const auto index_near = [&](int x, int y) {
        return std::clamp(y, 0, range_.height - 1) * range_.width + std::clamp(x, 0, range_.width - 1);
    };
    const auto along_row = [&](int x, int y) {
        return depth_sums_[index_near(x - 1, y)] + 2.0f * depth_sums_[index_near(x, y)] +
               depth_sums_[index_near(x + 1, y)];
    };
    depths_.resize(cells_.size());
    quads_.resize(cells_.size());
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

void CellGrid::mark_changed(const Pixel& pixel, Mask where) {
    const Int is_marked = select(where, 1, 0);
    const Int columns = clamp(pixel.x() >> shift_, range_.x, range_.right() - 1);
    const Int rows = clamp(pixel.y() >> shift_, range_.y, range_.bottom() - 1);
    for (int lane = 0; lane < lane_count; ++lane) {
        if (is_marked[lane] == 0) continue;
        const std::atomic_ref flag(cells_[index_of(columns[lane], rows[lane])].is_changed);
        if (!flag.load(std::memory_order_relaxed)) flag.store(true, std::memory_order_relaxed);
    }
}

void CellGrid::mark_changed(const Rect& pixels) {
    const Rect within = pixels.intersect(area_);
    if (within.empty()) return;
    for (int row = within.y >> shift_; row <= (within.bottom() - 1) >> shift_; ++row) {
        for (int column = within.x >> shift_; column <= (within.right() - 1) >> shift_; ++column)
            cells_[index_of(column, row)].is_changed = true;
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
