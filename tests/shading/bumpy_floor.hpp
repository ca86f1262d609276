// A floor whose normals lean as a dome's do, so that one picture tries a formula at many angles.
#pragma once

#include "render/floor_scene.hpp"

namespace tessera::testing {

inline constexpr glm::dvec3 left_out(-1);

/// Equally long at the four corners, so that interpolation between them is exact.
inline glm::dvec3 dome_normal(const glm::dvec3& point) {
    return glm::normalize(glm::dvec3(0.6 * point.x, 1, 0.4 * point.z));
}

inline MeshData bumpy_floor() {
    MeshData mesh = make_plane(4);
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) mesh.normals[i] = dome_normal(mesh.positions[i]);
    return mesh;
}

inline Material white_matte() {
    Material material;
    material.albedo = glm::vec3(1);
    return material;
}

inline double saturated(double x) { return std::clamp(x, 0.0, 1.0); }

/// The unit vectors at a point of the bumpy floor.
struct Angles {
    glm::dvec3 n, l, v, h;
    double n_dot_l;

    Angles(const glm::dvec3& point, const glm::dvec3& light_position)
        : n(dome_normal(point)),
          l(glm::normalize(light_position - point)),
          v(glm::normalize(glm::dvec3(floor_eye) - point)),
          h(glm::normalize(l + v)),
          n_dot_l(glm::dot(n, l)) {}
};

/// Linear and unclamped.
inline Image float_picture(const Scene& scene, int threads = 0) {
    Image image(scene.width, scene.height, PixelFormat::rgba32f);
    Renderer(threads).render(scene, {image.view()});
    return image;
}

}  // namespace tessera::testing
