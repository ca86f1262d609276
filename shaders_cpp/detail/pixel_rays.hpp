#pragma once

#include <glm/matrix.hpp>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::inline TESSERA_ISA {

/// The line of sight through each pixel, in world space, for effects that have no mesh.
class PixelRays {
public:
    /// The point at a distance t along the view axis is origin + t * direction.
    struct Ray {
        Vec3 origin, direction;
    };

    PixelRays(const View& view, const glm::ivec2& size) : view_(view) {
        const glm::mat4& lens = view.view_to_clip;
        const glm::mat4 to_world = glm::inverse(glm::dmat4(view.world_to_view));
        const glm::vec2 center = view.is_orthographic() ? glm::vec2(-lens[3]) : glm::vec2(lens[2]);
        const glm::vec3 right = to_world[0] / lens[0][0];
        const glm::vec3 up = to_world[1] / lens[1][1];
        spread_ = {right * (2 / float(size.x)), up * (-2 / float(size.y)),
                   right * (center.x - 1) + up * (center.y + 1)};
        eye_ = to_world[3];
        ahead_ = -to_world[2];
    }

    [[nodiscard]] TESSERA_INLINE Ray through(const Pixel& pixel) const { return through(pixel.position()); }
    /// For any point of the picture, in pixels from its top-left corner.
    [[nodiscard]] TESSERA_INLINE Ray through(const Vec2& position) const {
        const Vec3 aside = spread_ * Vec3(position, 1);
        return view_.is_orthographic() ? Ray{aside + eye_, ahead_} : Ray{eye_, aside + ahead_};
    }

    struct Landing {
        Vec3 point;
        Mask hits;
    };

    /// Where a ray meets a plane from above. `up` is the plane's unit normal, along which its height is
    /// measured.
    [[nodiscard]] TESSERA_INLINE Landing onto_ground(const Pixel& pixel, const glm::vec3& up,
                                                     float height) const {
        const Ray ray = through(pixel);
        const Float descent = -dot(ray.direction, Vec3(up));
        const Float altitude = dot(ray.origin, Vec3(up)) - height;
        const Mask hits = (descent > 0) & (altitude > 0);
        return {fma(ray.direction, select(hits, altitude / descent, 0), ray.origin), hits};
    }

    /// The t at which a ray has this depth.
    [[nodiscard]] TESSERA_INLINE Float distance_at(Float depth) const { return view_.distance_at(depth); }

private:
    View view_;
    glm::mat3 spread_;
    glm::vec3 eye_, ahead_;
};

}  // namespace tessera::inline TESSERA_ISA
