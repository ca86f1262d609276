// The pinhole pictures that a distorted one is resampled from: one for most lenses, and up to six for a
// fisheye.
#pragma once

#include "render/lens/ray_caster.hpp"

namespace tessera::detail {

struct PinholeFace {
    Camera camera;
    /// Zero if no ray needs this face.
    glm::ivec2 size{0};
    /// Takes a ray to (x, y, 1) times its share along the face's axis. The face's top-left corner is (0, 0).
    glm::mat3 from_ray{1};
    /// What Scene::point_size is multiplied by in this face, since its pixels are smaller than the picture's.
    float point_scale = 1;

    [[nodiscard]] bool is_used() const { return size.x > 0; }
    [[nodiscard]] glm::vec2 place_of(const glm::vec3& ray) const {
        const glm::vec3 projected = from_ray * ray;
        return glm::vec2(projected) / projected.z;
    }
    /// The top-left of the 2 x 2 pixels around a place.
    [[nodiscard]] glm::ivec2 square_at(const glm::vec2& place) const {
        return glm::clamp(glm::ivec2(place - 0.5f), glm::ivec2(0), size - 2);
    }
};

/// In the order of RayGrid::face_of.
using PinholeFaces = std::array<PinholeFace, 6>;

/// Each face has this many pixels to spare around its rays, for filters.
inline constexpr int face_margin = 4;

/// Each face is cropped to the rays of these tiles. Its pixels lie on one lattice whatever the crop, so a
/// surface covers the same rays for any tiles.
PinholeFaces plan_faces(const RayView& view, const TileList& tiles);

}  // namespace tessera::detail
