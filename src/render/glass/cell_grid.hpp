// A summary of a backdrop in square cells, some 64 to 128 across. It tells rays roughly where things are, and
// the passes which parts of the picture they can leave alone.
#pragma once

#include <vector>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// The r32f images that say what stands where in a backdrop. Both are 0 where there is nothing.
struct BackdropDepths {
    ConstImageView opaque, nearest_glass;

    [[nodiscard]] TESSERA_INLINE static bool is_before_glass(float depth, float glass) {
        return (glass > 0) & (depth > glass);
    }
};

class CellGrid {
public:
    struct Cell {
        bool has_glass = false;
        /// Whether something opaque stands before its glass.
        bool has_foreground = false;
        /// Whether a layer was blended into it.
        bool is_changed = false;
    };

    /// `empty_depth` stands in for a depth of 0.
    void survey(const BackdropDepths& depths, const Rect& area, float empty_depth);

    /// The cells that cover the area, as columns and rows. The side of each is an even number of pixels.
    [[nodiscard]] const Rect& range() const { return range_; }
    [[nodiscard]] const Cell& at(int column, int row) const { return cells_[index_of(column, row)]; }
    [[nodiscard]] Rect pixels_of(int column, int row, int columns = 1) const {
        return area_.intersect({column << shift_, row << shift_, columns << shift_, 1 << shift_});
    }

    /// Any number of threads may call this at once.
    void mark_changed(const Pixel& pixel, Mask where);
    void mark_changed(const Rect& pixels);

    /// The depth of what is opaque, blurred over a few cells. `pixel` must be within the area.
    [[nodiscard]] TESSERA_INLINE Float depth_at(const Vec2& pixel) const {
        const Vec2 place = min(
            max(fma(pixel, 1 / float(1 << shift_), Vec2(-0.5f - float(range_.x), -0.5f - float(range_.y))),
                Vec2(0)),
            Vec2(range_.width - 1, range_.height - 1));
        const Vec2 cell = floor(place);
        const auto corners = simd::gather4(quads_.data(), to_int(fma(cell.y, range_.width, cell.x)) << 2);
        const Vec2 share = place - cell;
        return mix(mix(as_float(corners[0]), as_float(corners[1]), share.x),
                   mix(as_float(corners[2]), as_float(corners[3]), share.x), share.y);
    }

private:
    [[nodiscard]] int index_of(int column, int row) const {
        return (row - range_.y) * range_.width + column - range_.x;
    }
    void survey_cell(const BackdropDepths& depths, float empty_depth, int column, int row);
    void blur_depths();

    Rect area_, range_;
    int shift_ = 1;
    std::vector<Cell> cells_;
    /// For each cell, a weighted sum of depths and the sum of the weights; and the blurred mean.
    std::vector<glm::vec2> depth_sums_;
    std::vector<float> depths_;
    /// Each cell's depth with those of three neighbours, so that a bilinear lookup is one load.
    std::vector<glm::vec4> quads_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
