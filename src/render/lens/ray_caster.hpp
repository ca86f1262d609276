// The nearest solid triangle along each ray of a tile. A distorted picture's pixel centres lie on no regular
// grid, so no pass could sample them exactly. This is an irregular z-buffer: each triangle descends the
// tile's tree of cones to the rays that it covers.
#pragma once

#include <limits>

#include <tessera/scene/stage.hpp>

#include "render/lens/ray_grid.hpp"

namespace tessera::detail {

/// A camera, as the rays of its grid meet a stage.
struct RayView {
    /// The camera has its position and its target, and only the clip planes that were asked for.
    RayView(const Stage& seen, const Camera& placed, const RayGrid& rays);

    /// What the depth output shows for a point so far along a ray.
    [[nodiscard]] float depth_at(float distance, const glm::vec3& ray) const {
        return depth_along_rays ? distance : distance * ray.z;
    }

    const Stage& stage;
    const Camera& camera;
    const RayGrid& grid;
    /// Into OpenCV's axes.
    glm::dmat4 stage_to_camera;
    bool depth_along_rays;
};

struct SurfaceHit {
    /// Along the ray.
    float distance = std::numeric_limits<float>::infinity();
    /// As the outputs of these names.
    std::uint32_t id = 0, triangle = 0;
    /// Null for a surface that the caster did not find.
    const Mesh* mesh = nullptr;
    const Placement* placement = nullptr;

    explicit operator bool() const { return distance < std::numeric_limits<float>::infinity(); }
};

/// In the order of the tile's rays.
using TileHits = std::span<SurfaceHit, RayTile::ray_count>;

class RayCaster {
public:
    /// The batches must be of triangles. Their materials are not read.
    RayCaster(std::span<const StagedBatch> batches, const RayView& view);

    /// Keeps the nearer of each hit and what it finds. Threads may share a caster.
    void cast(const RayTile& tile, TileHits hits) const;

private:
    struct Copy {
        const StagedBatch* batch;
        const Placement* placement;
        glm::dmat4 to_camera;
        RayCone cone;
        std::size_t first_meshlet;
    };

    void cast_meshlet(const Copy& copy, std::size_t index, const RayTile& tile, TileHits hits) const;

    const RayView& view_;
    std::vector<Copy> copies_;
    std::vector<RayCone> meshlet_cones_;
};

/// What its triangle alone says about a hit that the caster found.
struct HitGeometry {
    /// In the world, on the camera's side.
    glm::vec3 normal;
    glm::vec2 uv;
};
HitGeometry geometry_of(const SurfaceHit& hit, const glm::vec3& ray, const RayView& view);

}  // namespace tessera::detail
