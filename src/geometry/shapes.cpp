#include <algorithm>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/simd/cpu.hpp>
#include <tessera/simd/portable_math.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// The unit vector `around` degrees about +Y from +Z, and `down` degrees from +Y.
glm::vec3 direction_at(float around, float down) {
    const float ring = portable::sin_degrees(down);
    return {portable::sin_degrees(around) * ring, portable::cos_degrees(down),
            portable::cos_degrees(around) * ring};
}

void append_grid(MeshData& mesh, int columns, int rows,
                 const std::function<SurfacePoint(glm::vec2)>& surface) try {
    require_supported_cpu();
    if (columns < 1 || rows < 1 || std::size_t(columns) * rows > max_mesh_elements / 4) {
        throw Error(
            "a generated shape needs at least one segment each way, and no more than a mesh can hold");
    }
    const auto first = std::uint32_t(mesh.positions.size());
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columns; ++column) {
            const glm::vec2 uv(float(column) / float(columns), float(row) / float(rows));
            const SurfacePoint point = surface(uv);
            mesh.positions.push_back(point.position);
            mesh.normals.push_back(point.normal);
            mesh.uvs.push_back(uv);
            if (row == rows || column == columns) continue;
            const std::uint32_t top = first + std::uint32_t(row * (columns + 1) + column);
            const std::uint32_t bottom = top + std::uint32_t(columns + 1);
            mesh.indices.insert(mesh.indices.end(), {top, bottom, bottom + 1, top, bottom + 1, top + 1});
        }
    }
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace

MeshData make_surface(int columns, int rows, const std::function<SurfacePoint(glm::vec2)>& surface) {
    MeshData mesh;
    append_grid(mesh, columns, rows, surface);
    return mesh;
}

MeshData make_plane(float size, int segments) {
    return make_surface(segments, segments, [&](glm::vec2 uv) {
        return SurfacePoint{glm::vec3(uv.x - 0.5f, 0, uv.y - 0.5f) * size, {0, 1, 0}};
    });
}

MeshData make_box(const glm::vec3& size) try {
    MeshData mesh;
    for (int face = 0; face < 6; ++face) {
        glm::vec3 normal(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        const glm::vec3 down = normal.y == 0 ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, normal.y);
        const glm::vec3 right = glm::cross(normal, down);
        append_grid(mesh, 1, 1, [&](glm::vec2 uv) {
            return SurfacePoint{(normal * 0.5f + right * (uv.x - 0.5f) + down * (uv.y - 0.5f)) * size,
                                normal};
        });
    }
    return mesh;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

MeshData make_sphere(float radius, int segments) {
    return make_surface(segments, std::max(segments / 2, 2), [&](glm::vec2 uv) {
        const glm::vec3 normal = direction_at(uv.x * 360 - 180, uv.y * 180);
        return SurfacePoint{normal * radius, normal};
    });
}

MeshData make_torus(float radius, float tube_radius, int segments) {
    return make_surface(segments, std::max(segments / 2, 3), [&](glm::vec2 uv) {
        const float around = uv.x * 360 - 180;
        const glm::vec3 normal = direction_at(around, uv.y * 360 - 90);
        return SurfacePoint{direction_at(around, 90) * radius + normal * tube_radius, normal};
    });
}

}  // namespace tessera
