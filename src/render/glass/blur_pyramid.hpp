// A backdrop's picture at half size and ever more blurred copies of it, for rough glass and for lenses.
#pragma once

#include <optional>
#include <vector>

#include "render/glass/depth_grid.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Level n has texels of 2^n pixels. Passes draw level 1, and level 0 is not held.
class BlurPyramid {
public:
    /// For a view of this size. Returns the texture whose top-left corner is level 1.
    Texture& begin(glm::ivec2 size);
    /// What stands before the glass would get a halo. The depths have the size of level 1.
    void leave_out_foreground(const BackdropDepths& depths);
    /// Makes the other levels from level 1.
    void blur();

    /// `pixel` must be within the area of the depths. Levels below 1 count as 1.
    [[nodiscard]] Vec4 color_at(const Vec2& pixel, const Float& level) const;

private:
    /// Their mip level 0 is level 1. The weights say how much of each texel was not left out.
    std::optional<Texture> colors_, weights_;
    /// The texels of level 1 that are drawn, and for each row how many are left out.
    Rect area_;
    std::vector<int> left_out_;
    glm::vec2 uv_per_pixel_{1};
    int top_level_ = 2;
};

}  // namespace tessera::detail::inline TESSERA_ISA
