// The depths of a backdrop in square cells, some 64 to 128 across. They tell rays roughly where things are.
#pragma once

#include <vector>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// The r32f images that say what stands where in a backdrop. Both are 0 where there is nothing.
struct BackdropDepths {
    ConstImageView opaque, nearest_glass;
    /// The texels that were drawn.
    Rect area;

    [[nodiscard]] TESSERA_INLINE static bool is_before_glass(float depth, float glass) {
        return (glass > 0) & (depth > glass);
    }
};

class DepthGrid {
public:
    /// `size` is the view's, in pixels. `empty_depth` stands in for a depth of 0.
    void build(const BackdropDepths& depths, glm::ivec2 size, float empty_depth);

    /// The depth of what is opaque, blurred over a few cells. `pixel` must be within the area.
    [[nodiscard]] TESSERA_INLINE Float depth_at(const Vec2& pixel) const {
        const Vec2 place = min(
            max(fma(pixel, Vec2(cells_per_pixel_), Vec2(-0.5f - float(range_.x), -0.5f - float(range_.y))),
                Vec2(0)),
            Vec2(range_.width - 1, range_.height - 1));
        const Vec2 cell = floor(place);
        const auto corners = simd::gather4(quads_.data(), to_int(fma(cell.y, range_.width, cell.x)) << 2);
        const Vec2 share = place - cell;
        return mix(mix(as_float(corners[0]), as_float(corners[1]), share.x),
                   mix(as_float(corners[2]), as_float(corners[3]), share.x), share.y);
    }

private:
    void blur_depths();

    /// The cells that cover the area, as columns and rows.
    Rect range_;
    glm::vec2 cells_per_pixel_{1};
    /// For each cell, a weighted sum of depths and the sum of the weights; and the blurred mean.
    std::vector<glm::vec2> depth_sums_;
    std::vector<float> depths_;
    /// Each cell's depth with those of three neighbours, so that a bilinear lookup is one load.
    std::vector<glm::vec4> quads_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
