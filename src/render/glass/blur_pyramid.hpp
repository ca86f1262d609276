// Ever more blurred copies of a backdrop's picture, for rough glass and for lenses that shrink it.
#pragma once

#include <optional>

#include "render/glass/cell_grid.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Level n has texels of 2^n pixels. Level 0 would be the picture itself, and is not held.
/// What stands before the glass is left out, or it would get a halo.
class BlurPyramid {
public:
    struct Source {
        /// rgba32f.
        ConstImageView colors;
        BackdropDepths depths;
        /// The pixels that were drawn, and their survey.
        Rect area;
        const CellGrid& cells;
    };
    enum class Update : bool { all_cells, changed_cells };

    void build(const Source& source, Update update);

    /// `pixel` must be within the area. Levels below 1 count as 1.
    [[nodiscard]] Vec4 color_at(const Vec2& pixel, const Float& level) const;
    /// The greatest channel of level 1, over some pixels of the area.
    [[nodiscard]] float brightest_in(const Rect& pixels) const;

private:
    /// Their mip level 0 is level 1. The weights say how much of each texel was not left out.
    std::optional<Texture> colors_, weights_;
    ConstImageView first_level_;
    int top_level_ = 1;
};

}  // namespace tessera::detail::inline TESSERA_ISA
