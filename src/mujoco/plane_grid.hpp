// MuJoCo lights a plane at the vertices of a grid of up to 200 x 200 cells, and a spot light's pool takes its
// shape from them. This is that grid near the eye, with more and more of its lines left out in the distance.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "mujoco/world.hpp"

namespace tessera::mujoco {

class PlaneGrid {
public:
    /// In the plane's own space. A cell may grow to `pixel_angle` times its distance from `eye`, times a few.
    /// With an infinite angle, the plane is one cell. The mesh lasts until the next call.
    const Mesh& mesh(const Geom& plane, const Visual& visual, const glm::vec3& eye, float pixel_angle);

private:
    void rebuild();

    /// Where the lines cross each axis, in rising order.
    std::array<std::vector<float>, 2> lines_, wanted_;
    MeshData data_;
    Mesh mesh_{MeshData{}};
};

}  // namespace tessera::mujoco
