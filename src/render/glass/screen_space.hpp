// Rays as a picture shows them. Points are homogeneous, (x w, y w, depth w, w) with x and y in pixels, so a
// straight ray stays straight, and its depth changes evenly across the picture.
#pragma once

#include <glm/matrix.hpp>

#include <tessera/image/texture.hpp>
#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// To pixels and depth.
TESSERA_INLINE Vec3 projected(const Vec4& point) { return point.xyz() * (1 / point.w); }

/// The nearest point that bilinear lookups can read in an area.
TESSERA_INLINE Vec2 clamped_to(const Rect& area, const Vec2& pixel) {
    // A little over half a pixel, so that rounding lets in nothing of what an earlier frame left outside.
    constexpr float inset = 0.51f;
    return min(max(pixel, Vec2(area.x, area.y) + inset), Vec2(area.right(), area.bottom()) - inset);
}

/// The same part of a picture that has another size, rounded outwards.
inline Rect resized(const Rect& area, glm::ivec2 from, glm::ivec2 to) {
    const glm::ivec2 first = glm::ivec2(area.x, area.y) * to / from;
    const glm::ivec2 end = (glm::ivec2(area.right(), area.bottom()) * to + from - 1) / from;
    return {first.x, first.y, end.x - first.x, end.y - first.y};
}

inline Rect with_margin(const Rect& area, int margin) {
    return {area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin};
}

/// A quicker fetch, for a point that is known to be within an rgba32f texture.
TESSERA_INLINE Vec4 texel_under(const Texture& texture, const Vec2& point) {
    return gather_vec4(texture.texels(), (to_int(point.y) * texture.pitch() + to_int(point.x)) << 2);
}

class ScreenSpace {
public:
    ScreenSpace() = default;
    ScreenSpace(const View& view, glm::ivec2 size) : size_(size), axes_(view.world_to_view) {
        const glm::dvec2 half = glm::dvec2(size) / 2.0;
        const glm::dmat4 clip_to_pixels(half.x, 0, 0, 0, 0, -half.y, 0, 0, 0, 0, 1, 0, half.x, half.y, 0, 1);
        const glm::dmat4 to_pixels =
            clip_to_pixels * glm::dmat4(view.view_to_clip) * glm::dmat4(glm::dmat3(axes_));
        to_pixels_ = to_pixels;
        from_pixels_ = glm::inverse(to_pixels);
        focal_length_ = std::abs(view.view_to_clip[1][1]) * float(half.y);
    }

    /// What a homogeneous point gains from a step in the world.
    [[nodiscard]] TESSERA_INLINE Vec4 step_for(const Vec3& step) const { return to_pixels_ * Vec4(step, 0); }
    /// From the camera to a point that is given in pixels and depth.
    [[nodiscard]] TESSERA_INLINE Vec3 offset_of(const Vec3& point) const {
        return projected(from_pixels_ * Vec4(point, 1));
    }
    [[nodiscard]] TESSERA_INLINE Vec2 uv_of(const Vec2& pixel) const { return pixel * (1.0f / size_); }
    [[nodiscard]] const glm::vec2& size() const { return size_; }
    /// Pixels for each unit of length, where w is 1.
    [[nodiscard]] float focal_length() const { return focal_length_; }

    /// A back face's unit normal in two numbers that can be interpolated: its stereographic projection.
    [[nodiscard]] TESSERA_INLINE Vec2 pack_normal(const Vec3& normal) const {
        const Vec3 seen = axes_ * normal;
        return seen.xy() * (1 / max(1 - seen.z, 1e-3f));
    }
    [[nodiscard]] TESSERA_INLINE Vec3 unpack_normal(const Vec2& packed) const {
        const Float scale = 2 / (1 + dot(packed, packed));
        return glm::transpose(axes_) * Vec3(packed * scale, 1 - scale);
    }

private:
    glm::vec2 size_{1};
    /// From the world's directions to the view's.
    glm::mat3 axes_{1};
    glm::mat4 to_pixels_{1}, from_pixels_{1};
    float focal_length_ = 1;
};

}  // namespace tessera::detail::inline TESSERA_ISA
