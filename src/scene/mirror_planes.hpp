// Where a scene's planar mirrors lie.
#pragma once

#include <vector>

#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::detail {

struct MirrorPlane {
    static constexpr std::size_t max_count = 8;

    /// One copy of a mesh whose material has a `mirror`.
    struct Face {
        const StagedBatch* batch;
        const Placement* placement;
    };

    /// A unit normal that points to the camera's side, and an offset: dot(equation, (point, 1)) is a point's
    /// height.
    glm::dvec4 equation{0};
    /// Points closer than this lie in the plane, as far as floats can tell.
    float thickness = 0;
    /// None for the ground.
    std::vector<Face> faces;
};

/// Those that the view sees from the front. Throws Error if a mirror is not flat, or past max_count planes.
std::vector<MirrorPlane> find_mirror_planes(const Scene& scene, const Stage& stage, const View& view);

/// The view from behind the mirror, whose picture lines up with the camera's pixel for pixel.
View reflected_view(const View& view, const MirrorPlane& plane);

/// The view with near and far planes that leave all of `bounds` between them.
View with_planes_around(View view, const Bounds& bounds);

/// A reflected view with the near plane moved onto the mirror, so that nothing behind that shows (Lengyel,
/// "Oblique View Frustum Depth Projection and Clipping", 2005). Nothing within `bounds` is cut off at the far
/// end.
View clipped_at_mirror(View reflected, const MirrorPlane& plane, const Bounds& bounds);

}  // namespace tessera::detail
