// What a ray meets in a scene. For what a pixel shows, see render/pixel_picking.hpp.
#pragma once

#include <map>
#include <optional>

#include <tessera/geometry/bvh.hpp>
#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// A point on a surface. It points into the stage, and lasts as long as that stays unchanged.
struct Pick {
    /// The mesh and its material.
    const StagedBatch* batch = nullptr;
    /// The object, instance, node and id.
    const Placement* placement = nullptr;
    /// The triangle, line or point, as an index in the mesh.
    std::uint32_t primitive = 0;
    /// In world space.
    glm::dvec3 position{0};
};

/// The ray through a point of a picture, whose top-left pixel has its centre at (0.5, 0.5).
/// Its distances are along the view axis, as in the depth output, and run from the near plane to the far one.
[[nodiscard]] Ray ray_through(const View& view, glm::ivec2 size, glm::vec2 point);

/// Casts rays against the triangles of a stage, which must outlive it unchanged. Culled faces let a ray pass;
/// cut-outs and glass do not. A mesh gets its Bvh when a ray first comes near, and all its copies share it.
class RayPicker {
public:
    explicit RayPicker(const Stage& stage) : stage_(&stage) {}

    /// The nearest hit of a ray in the stage's space. It tries the box of every placement.
    [[nodiscard]] std::optional<Pick> pick(Ray ray);

private:
    const Stage* stage_;
    std::map<const Mesh*, Bvh> trees_;
};

}  // namespace tessera
#pragma GCC visibility pop
