// Screen-space ambient occlusion (SSAO). The depth buffer stands in for the scene: a point is darkened by
// the nearby points that rise above its tangent plane.
//
//     Pass depth({.depth = {occlusion.begin(view, size, radius)}, .view = view});
//     ...draw and run it...
//     occlusion.estimate(samples, strength);
//
// Shading then asks for visibility(position), so only ambient light is dimmed, and edges keep their samples.
#pragma once

#include <vector>

#include <tessera/pipeline/pass_runner.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class ScreenOcclusion {
public:
    static constexpr int max_samples = 64;

    /// Returns the image to draw the view's depth into; `size` may be less than the picture's.
    /// Only what lies within `radius` of a point occludes it.
    ImageView begin(const View& view, glm::ivec2 size, float radius);
    /// Throws Error past max_samples.
    void estimate(int samples, float strength);

    /// The share of ambient light that reaches a visible point in the world.
    [[nodiscard]] Float visibility(const Vec3& position) const;

private:
    /// Empty texels around each plane, so that no read needs a bounds check.
    static constexpr int margin = 2;
    /// The distance of texels that show nothing.
    static constexpr float nothing = 1e9f;

    /// Neighbours lie on one surface if their distances differ by less than this many texel widths.
    static constexpr float same_surface = 16;

    /// How each texel varies the spiral: the cosine and sine of a turn, and how far out it starts.
    struct Pattern {
        Vec2 turn;
        Float first_step;
    };

    static Pattern pattern_of_row(int y);
    [[nodiscard]] int index_of(int x, int y) const { return (y + margin) * pitch_ + x + margin; }
    [[nodiscard]] int packets_across() const { return (size_.x + lane_count - 1) / lane_count; }
    [[nodiscard]] bool is_open(glm::ivec2 first, glm::ivec2 last) const;
    [[nodiscard]] Vec3 point_at(const Vec2& texel, Float distance) const;
    [[nodiscard]] Float texel_width(Float distance) const;
    [[nodiscard]] Vec3 normal_at(int index) const;

    void convert_depths(int y);
    void estimate_packet(int x, int y, const Pattern& pattern, float strength);
    [[nodiscard]] Float blurred(const std::vector<float>& plane, int index, int step) const;

    View view_;
    glm::ivec2 size_{0};
    int pitch_ = 0;
    float radius_ = 1;
    /// Texel t looks through t * texel_to_view_ + first_texel_: at a distance of 1, if in perspective.
    glm::vec2 texel_to_view_{0}, first_texel_{0};
    /// From the world, less `eye_`, to (column * w, row * w, distance).
    glm::vec3 eye_{0};
    glm::mat3 world_to_texel_{1};
    /// Unit vectors towards the samples, before each texel turns them.
    std::vector<glm::vec2> spiral_;

    // Planes of texels. Lengths count in radii, which makes every constant independent of the scene's scale.
    std::vector<float> distances_, normals_x_, normals_y_, normals_z_, noisy_, half_blurred_;
    /// Distance and occlusion side by side, so that shading reads two texels in one load.
    std::vector<glm::vec2> result_;
    /// A summed-area table of the packets of texels that hold any occlusion.
    std::vector<int> occluded_before_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
