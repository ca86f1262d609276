#include "render/glass/sharp_cells.hpp"

#include <algorithm>
#include <bit>

#include <glm/common.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The logarithm of a cell's side. There are up to 128 cells across.
int cell_shift_for(glm::ivec2 size) {
    return std::max(int(std::bit_width(unsigned(std::max(size.x, size.y)))) - 7, 2);
}

glm::ivec2 cell_count_for(glm::ivec2 size) { return ((size - 1) >> cell_shift_for(size)) + 1; }

}  // namespace

glm::ivec2 SharpCells::survey_size(glm::ivec2 size) { return 2 * cell_count_for(size); }

void SharpCells::choose(const ConstImageView& survey, const Rect& texels, glm::ivec2 size) {
    shift_ = cell_shift_for(size);
    count_ = cell_count_for(size);
    is_chosen_.assign(std::size_t(count_.x) * count_.y, 0);
    const glm::vec2 texel_size = glm::vec2(size) / glm::vec2(survey.width, survey.height);
    for (int y = texels.y; y < texels.bottom(); ++y) {
        for (int x = texels.x; x < texels.right(); ++x) {
            const glm::vec4& request = survey.row<glm::vec4>(y)[x];
            if (request.z > 0) choose_around(glm::vec2(request));
            if (request.w > 0) choose_around((glm::vec2(x, y) + 0.5f) * texel_size);
        }
    }
    list_runs();
}

// The cells around it serve the rays between those of the survey.
void SharpCells::choose_around(glm::vec2 pixel) {
    const glm::ivec2 cell = glm::ivec2(pixel) >> shift_;
    const Rect cells = with_margin({cell.x, cell.y, 1, 1}, 1).intersect({0, 0, count_.x, count_.y});
    for (int row = cells.y; row < cells.bottom(); ++row) {
        for (int column = cells.x; column < cells.right(); ++column) is_chosen_[row * count_.x + column] = 1;
    }
}

void SharpCells::list_runs() {
    runs_.clear();
    glm::ivec2 low = count_ << shift_;
    glm::ivec2 high(0);
    for (int row = 0; row < count_.y; ++row) {
        for (int column = 0; column < count_.x; ++column) {
            const int first = column;
            while (column < count_.x && is_chosen_[row * count_.x + column] != 0) ++column;
            if (column == first) continue;
            const Rect& run = runs_.emplace_back(
                with_margin({first << shift_, row << shift_, (column - first) << shift_, 1 << shift_}, 1));
            low = glm::min(low, glm::ivec2(run.x, run.y));
            high = glm::max(high, glm::ivec2(run.right(), run.bottom()));
        }
    }
    bounds_ = runs_.empty() ? Rect{} : Rect{low.x, low.y, high.x - low.x, high.y - low.y};
}

}  // namespace tessera::detail::inline TESSERA_ISA
