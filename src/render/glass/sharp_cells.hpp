// The parts of a view that clear glass shows, in square cells. Only those are drawn again at full size.
#pragma once

#include <span>
#include <vector>

#include "render/glass/screen_space.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class SharpCells {
public:
    /// The size of a survey, which follows one line of sight in every few pixels, for a view of some size.
    [[nodiscard]] static glm::ivec2 survey_size(glm::ivec2 size);

    /// A texel of a survey. Its ray ends at the pixel `landing`, and it may want that sharp, or the pixel
    /// straight behind it.
    [[nodiscard]] TESSERA_INLINE static Vec4 request(const Vec2& landing, Mask wants_landing,
                                                     Mask wants_behind) {
        return {landing.x, landing.y, select(wants_landing, 1.0f, 0.0f), select(wants_behind, 1.0f, 0.0f)};
    }

    /// Chooses the cells that are requested in some texels of a survey.
    void choose(const ConstImageView& survey, const Rect& texels, glm::ivec2 size);

    /// The pixels to draw, with room for bilinear lookups, and a box around them all.
    [[nodiscard]] std::span<const Rect> runs() const { return runs_; }
    [[nodiscard]] const Rect& bounds() const { return bounds_; }

    /// `pixel` must be within the view.
    [[nodiscard]] TESSERA_INLINE Mask holds(const Vec2& pixel) const {
        const Int cell = (to_int(pixel.y) >> shift_) * count_.x + (to_int(pixel.x) >> shift_);
        return simd::gather1(is_chosen_.data(), cell) > 0;
    }

private:
    void choose_around(glm::vec2 pixel);
    void list_runs();

    int shift_ = 0;
    glm::ivec2 count_{0};
    std::vector<std::int32_t> is_chosen_;
    std::vector<Rect> runs_;
    Rect bounds_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
