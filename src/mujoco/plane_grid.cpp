#include "mujoco/plane_grid.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

namespace tessera::mujoco {
namespace {

/// Lines lie at the multiples of `cell`, and at both ends.
struct GridAxis {
    float low, high, cell;
    /// The line in the middle.
    int center = 0;
};

GridAxis grid_axis(const Geom& plane, int axis, const Visual& visual, float eye) {
    constexpr float most_cells = 200;
    const float half = plane.size[axis];
    if (plane.data < 0) return {-half, half, 2 * half / float(visual.tessellation.quads)};
    if (half > 0) return {-half, half, 2 * std::max(plane.size.z, half / (most_cells - 2))};

    // An infinite plane reaches past the far plane, by a step of its texture at each end.
    const float reach = 2.1f * visual.far;
    const float step = plane.repeat[axis] > 0 ? 2 / plane.repeat[axis] : reach / (most_cells - 2);
    const float cell = (reach + 2 * step) / most_cells;
    // It follows the eye by whole cells, so that its vertices stay where they are.
    constexpr float farthest_line = 1 << 20;
    const float center = std::abs(eye / cell) < farthest_line ? std::round(eye / cell) : 0;
    return {(center - most_cells / 2) * cell, (center + most_cells / 2) * cell, cell, int(center)};
}

/// Halves the stretch of `count` cells from line `first` until `is_fine(from, to)`, and lists the cuts.
/// They stay where they are while the eye moves, so the shading does not swim.
template <class IsFine>
void add_lines(std::vector<float>& lines, const GridAxis& axis, int first, int count, const IsFine& is_fine) {
    const float from = std::max(float(first) * axis.cell, axis.low);
    const float to = std::min(float(first + count) * axis.cell, axis.high);
    if (count == 1 || !(from < to) || is_fine(from, to)) return;
    const int middle = first + count / 2;
    add_lines(lines, axis, first, count / 2, is_fine);
    const float cut = float(middle) * axis.cell;
    if (std::min(cut - axis.low, axis.high - cut) > axis.cell / 1024) lines.push_back(cut);
    add_lines(lines, axis, middle, count / 2, is_fine);
}

}  // namespace

const Mesh& PlaneGrid::mesh(const Geom& plane, const Visual& visual, const glm::vec3& eye,
                            float pixel_angle) {
    constexpr float cell_pixels = 16;
    // Halving starts from two stretches of this many cells, which hold any grid. They begin at a multiple of
    // it, so that the cuts fall on the same lines wherever the eye is.
    constexpr int stretch = 256;
    const std::array axes{grid_axis(plane, 0, visual, eye.x), grid_axis(plane, 1, visual, eye.y)};
    const glm::vec3 low(axes[0].low, axes[1].low, 0), high(axes[0].high, axes[1].high, 0);
    const glm::vec3 outside = glm::abs(eye - glm::clamp(eye, low, high));
    for (int axis = 0; axis < 2; ++axis) {
        const auto is_fine = [&](float from, float to) {
            glm::vec3 gap = outside;
            gap[axis] = std::max({from - eye[axis], eye[axis] - to, 0.0f});
            const float distance = glm::length(gap);
            // From a low angle a cell is far shallower than it is wide, so it may be wider.
            const float slant = std::sqrt(distance / std::max(gap.z, distance / 16));
            return !(to - from > cell_pixels * pixel_angle * distance * slant);
        };
        wanted_[axis].assign(1, low[axis]);
        const int lowest_line = axes[axis].center - stretch / 2;
        const int first = stretch * int(std::floor(float(lowest_line) / stretch));
        add_lines(wanted_[axis], axes[axis], first, 2 * stretch, is_fine);
        wanted_[axis].push_back(high[axis]);
    }
    if (wanted_ != lines_) rebuild();
    return mesh_;
}

void PlaneGrid::rebuild() {
    const auto& [xs, ys] = wanted_;
    data_.positions.clear();
    for (const float y : ys) {
        for (const float x : xs) data_.positions.emplace_back(x, y, 0);
    }
    data_.normals.assign(data_.positions.size(), {0, 0, 1});

    // In strips, so that triangles which follow each other make compact meshlets with no sorting.
    constexpr std::uint32_t strip_width = 5;
    const auto width = std::uint32_t(xs.size()), height = std::uint32_t(ys.size());
    data_.indices.clear();
    for (std::uint32_t left = 0, strip = 0; left + 1 < width; left += strip_width, ++strip) {
        for (std::uint32_t step = 0; step + 1 < height; ++step) {
            const std::uint32_t row = strip % 2 == 0 ? step : height - 2 - step;
            for (std::uint32_t column = left; column < std::min(left + strip_width, width - 1); ++column) {
                const std::uint32_t low = row * width + column, high = low + width;
                data_.indices.insert(data_.indices.end(), {low, low + 1, high, low + 1, high + 1, high});
            }
        }
    }
    mesh_.assign(data_, MeshUse::one_frame);
    lines_ = wanted_;
}

}  // namespace tessera::mujoco
