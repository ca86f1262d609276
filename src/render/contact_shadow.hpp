// The soft shadow where things meet the ground: the share of the sky that they hide from each point of it.
//
// Two depth images, from below and from above, give a height field of columns, each solid from its bottom to
// its top. In each direction of the compass, a point loses the sky between the lowest bottom and the highest
// top that it sees. This is horizon-based ambient occlusion, with a second horizon for overhangs.
#pragma once

#include <optional>
#include <vector>

#include <tessera/pipeline/pipeline.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Keeps its memory from frame to frame.
class ContactShadow {
public:
    /// Glass hides less of the sky, so its shadow is a second, lighter one.
    enum class Casters : bool { opaque, glass };
    explicit ContactShadow(Casters casters) : casters_(casters) {}

    /// Returns the cost of the depth images.
    PassStats prepare(const Scene& scene, const Stage& stage, glm::ivec2 picture_size, Pipeline& pipeline);
    /// Adds the shadow to a pass, if the scene's ground has one.
    void draw(Pass& pass) const;

private:
    /// The part of the ground that the shadow's texture covers.
    struct Patch {
        Bounds box;
        /// How the texture's coordinates grow from the box's least corner.
        glm::vec3 u_slope, v_slope;
        glm::vec3 up;
        float darkness;
    };

    /// One column that a point looks at. Lengths count in texels.
    struct Step {
        /// From the point's index in the height field to the column's.
        int offset;
        /// What turns the column's bottom and top into the slopes at which they are seen.
        float bottom_scale, top_scale;
    };

    /// Fills `bottoms_` and `tops_` around `middle`, a point of the ground. The axes run along a row, from
    /// row to row, and up.
    PassStats draw_height_field(const Stage& stage, const glm::vec3& middle, const glm::mat3& axes,
                                float texel, Pipeline& pipeline);
    void choose_steps(float reach);
    void estimate_row(int y);
    void blur_row(int y, const ImageView& into) const;
    [[nodiscard]] glm::ivec2 field_size() const { return size_ + 2 * border_; }
    [[nodiscard]] int index_of(int x, int y) const { return (y + border_) * field_size().x + x + border_; }

    Casters casters_;
    /// Texels of the shadow, and how many more the height field has on each side.
    glm::ivec2 size_{0};
    int border_ = 0;
    std::vector<float> bottoms_, tops_, from_below_;
    /// The steps of the first compass direction, then those of the second, and so on.
    std::vector<Step> steps_;
    /// In the layout of the height field.
    std::vector<float> occlusion_;
    std::optional<Texture> shadow_;
    std::optional<Patch> patch_;
    Pass depth_pass_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
