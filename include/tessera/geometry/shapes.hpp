// Simple meshes with normals and texture coordinates, centred on the origin.
#pragma once

#include <functional>

#include <tessera/geometry/mesh.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct SurfacePoint {
    glm::vec3 position;
    glm::vec3 normal;
};

/// A grid of `columns` x `rows` quads over a function of (u, v), each from 0 to 1.
/// Its front is the side from which u runs rightwards and v downwards, as in a texture.
MeshData make_surface(int columns, int rows, const std::function<SurfacePoint(glm::vec2 uv)>& surface);

/// A square in the XZ plane, facing +Y.
MeshData make_plane(float size = 2, int segments = 1);
MeshData make_box(const glm::vec3& size = glm::vec3(2));
/// `segments` quads around, and half as many from pole to pole.
MeshData make_sphere(float radius = 1, int segments = 64);
/// A ring around the Y axis: `segments` quads along it, and half as many around its tube.
MeshData make_torus(float radius = 1, float tube_radius = 0.35f, int segments = 64);

}  // namespace tessera
#pragma GCC visibility pop
