// Which of a tile's samples lie within a triangle's bounding box.
#pragma once

#include <bit>

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// From pixels to the nearest whole number of subpixels.
template <class Floats>
TESSERA_INLINE auto snap(Floats pixels) {
    return round_to_int(pixels * float{subpixels});
}

/// One axis of the grid on which samples lie.
///
/// With n samples a pixel, each pixel is crossed by n evenly spaced vertical grid lines and n horizontal
/// ones, at 1/2n, 3/2n, 5/2n... of its width, and every sample lies where two of them meet. Lines are
/// numbered from the tile's first, so line i is in pixel i / n. With one sample they run through the pixels'
/// centres.
class SampleGridAxis {
public:
    /// The arguments are in whole pixels of screen space. Only lines from `area_start` to `area_end` count.
    SampleGridAxis(int samples, int tile_start, int area_start, int area_end)
        : spacing_bits_(subpixel_bits - std::countr_zero(unsigned(samples))),
          first_line_((area_start - tile_start) * samples),
          end_line_((area_end - tile_start) * samples) {
        const int spacing = 1 << spacing_bits_;
        const int line_0 = tile_start * subpixels + spacing / 2;
        // Adding spacing - 1 makes the division in `next_line` round up.
        offset_ = spacing - 1 - line_0;
    }

    /// The first line at or after a snapped coordinate, limited to the area. A triangle can only cover
    /// samples from the least of its corners' results up to, but not including, the greatest.
    template <class Ints>
    [[nodiscard]] TESSERA_INLINE Ints next_line(Ints snapped) const {
        const Ints line = (snapped + offset_) >> spacing_bits_;
        return clamp(line, first_line_, end_line_);
    }
    /// The pixel that a line runs through, counted from the tile's first.
    template <class Ints>
    [[nodiscard]] TESSERA_INLINE Ints pixel_of(Ints line) const {
        return line >> (subpixel_bits - spacing_bits_);
    }

private:
    /// Lines are 2^spacing_bits_ subpixels apart.
    int spacing_bits_;
    int first_line_, end_line_;
    int offset_;
};

/// The part of one tile that one draw may touch, after the viewport and the scissor. All in screen space.
struct TileScissor {
    glm::ivec2 tile_corner;
    Rect area;
    SampleGridAxis columns, rows;

    /// `draw_area` and `center`, the origin of screen space, are counted from the target's top-left corner.
    TileScissor(const TileShape& tile, const Rect& draw_area, glm::ivec2 center)
        : tile_corner(tile.corner - center),
          area(moved(tile.area.intersect(draw_area), -center)),
          columns(tile.samples, tile_corner.x, area.x, area.right()),
          rows(tile.samples, tile_corner.y, area.y, area.bottom()) {}

private:
    static Rect moved(const Rect& rect, glm::ivec2 by) {
        return {rect.x + by.x, rect.y + by.y, rect.width, rect.height};
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
