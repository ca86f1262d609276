#pragma once

#include <glm/matrix.hpp>

#include <tessera/pipeline/pipeline.hpp>

namespace tessera {

/// The line of sight through each pixel, in world space, for effects that have no mesh.
class PixelRays {
public:
    /// The point at a distance t along the view axis is origin + t * direction.
    struct Ray {
        Vec3 origin, direction;
    };

    PixelRays(const View& view, const glm::ivec2& size) : projection_(view.view_to_clip) {
        const glm::mat4 to_world = glm::inverse(glm::dmat4(view.world_to_view));
        const glm::vec2 center =
            view.is_orthographic() ? glm::vec2(-projection_[3]) : glm::vec2(projection_[2]);
        const glm::vec3 right = to_world[0] / projection_[0][0];
        const glm::vec3 up = to_world[1] / projection_[1][1];
        spread_ = {right * (2 / float(size.x)), up * (-2 / float(size.y)),
                   right * (center.x - 1) + up * (center.y + 1)};
        eye_ = to_world[3];
        ahead_ = -to_world[2];
    }

    [[nodiscard]] TESSERA_INLINE Ray through(const Pixel& pixel) const {
        const Vec3 aside = spread_ * Vec3(pixel.position(), 1);
        return is_parallel() ? Ray{aside + eye_, ahead_} : Ray{eye_, aside + ahead_};
    }

    /// The t at which a ray has this depth.
    [[nodiscard]] TESSERA_INLINE Float distance_at(Float depth) const {
        return is_parallel() ? (projection_[3][2] - depth) / projection_[2][2]
                             : projection_[3][2] / (depth + projection_[2][2]);
    }

private:
    [[nodiscard]] bool is_parallel() const { return projection_[2][3] == 0; }

    glm::mat4 projection_;
    glm::mat3 spread_;
    glm::vec3 eye_, ahead_;
};

}  // namespace tessera
