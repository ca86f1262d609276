#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/geometric.hpp>

#include "geometry/large_arrays.hpp"
#include "geometry/meshlet_building.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

constexpr glm::vec4 no_cone(0, 0, 0, 2);

using MeshletPoints = std::array<glm::vec3, Meshlet::max_vertices>;

void put(Meshlets::Coordinates& arrays, std::size_t index, const glm::vec3& value) {
    for (int axis = 0; axis < 3; ++axis) arrays[axis][index] = value[axis];
}

std::array<glm::vec3, 3> corners_of(std::int32_t packed, const MeshletPoints& points) {
    const auto [a, b, c] = MeshletLayout::unpack(packed);
    return {points[a], points[b], points[c]};
}

Bounds bounds_of_finite_primitives(std::span<const std::int32_t> primitives, const MeshletPoints& points) {
    Bounds bounds;
    for (const std::int32_t packed : primitives) {
        const std::array<glm::vec3, 3> corners = corners_of(packed, points);
        if (!std::ranges::all_of(corners, is_finite_point)) continue;
        for (const glm::vec3& corner : corners) bounds.add(corner);
    }
    return bounds;
}

/// The cone around the triangles' normals: its axis in xyz, and the sine of its half-angle in w.
glm::vec4 normal_cone(std::span<const std::int32_t> primitives, const MeshletPoints& points) {
    // One array for each of x, y and z, so that the compiler normalises several at once.
    std::array<float, Meshlet::max_primitives> x, y, z;
    const std::size_t count = primitives.size();
    for (std::size_t i = 0; i < count; ++i) {
        const auto [a, b, c] = MeshletLayout::unpack(primitives[i]);
        const glm::vec3 area = glm::cross(points[b] - points[a], points[c] - points[a]);
        x[i] = area.x;
        y[i] = area.y;
        z[i] = area.z;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const float scale = 1 / std::sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
        x[i] *= scale;
        y[i] *= scale;
        z[i] *= scale;
    }
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < count; ++i) sum += glm::vec3(x[i], y[i], z[i]);
    const glm::vec3 axis = glm::normalize(sum);
    // A triangle without area makes the axis NaN. It must not be culled, since it may still be needed to
    // close a crack once its corners are snapped.
    if (!is_finite_point(axis)) return no_cone;
    float cosine = 1;
    for (std::size_t i = 0; i < count; ++i)
        cosine = std::min(cosine, axis.x * x[i] + axis.y * y[i] + axis.z * z[i]);
    // The margin keeps faces seen almost edge-on, whose winding on screen is down to rounding.
    return {axis, cosine > 0 ? std::sqrt(1 - cosine * cosine) + 0.02f : no_cone.w};
}

Bounds fit(Meshlets& fitted, std::size_t index, std::span<const glm::vec3> positions, Cones cones) {
    const MeshletLayout& layout = *fitted.layout;
    const Meshlet& meshlet = layout.meshlets[index];
    const auto primitives =
        std::span(layout.corners).subspan(meshlet.first_primitive, meshlet.primitive_count);
    MeshletPoints points;
    Bounds bounds;
    glm::vec3 zero_if_finite(0);
    for (int i = 0; i < meshlet.vertex_count; ++i) {
        points[i] = positions[layout.vertices[meshlet.first_vertex + i]];
        bounds.add(points[i]);
        zero_if_finite += points[i] * 0.0f;
    }
    for (int axis = 0; axis < 3 && layout.copies_positions; ++axis) {
        float* const copies = fitted.positions[axis] + meshlet.first_vertex;
        for (int i = 0; i < meshlet.vertex_count; ++i) copies[i] = (&points[i].x)[axis];
    }
    if (!is_finite_point(zero_if_finite)) bounds = bounds_of_finite_primitives(primitives, points);
    const Bounds box = bounds.empty() ? Bounds{glm::vec3(0), glm::vec3(0)} : bounds;
    put(fitted.centers, index, box.center());
    put(fitted.half_sizes, index, glm::max(box.max - box.center(), box.center() - box.min));
    const glm::vec4 cone = cones == Cones::yes ? normal_cone(primitives, points) : no_cone;
    put(fitted.cone_axes, index, cone);
    fitted.cone_sines[index] = cone.w;
    return bounds;
}

/// Spare lanes run the vertex function too. The layout gives them vertex 0, and `first` is its position.
void share_out_storage(Meshlets& fitted, const glm::vec3& first) {
    const std::size_t meshlets = fitted.layout->meshlets.size();
    const std::size_t vertices = fitted.layout->vertices.size();
    resize_large(fitted.storage,
                 10 * meshlets + (fitted.layout->copies_positions ? 3 * vertices : meshlet_padding));
    float* next = fitted.storage.data();
    const auto take = [&](std::size_t count) { return std::exchange(next, next + count); };
    for (Meshlets::Coordinates* arrays : {&fitted.centers, &fitted.half_sizes, &fitted.cone_axes}) {
        for (float*& axis : *arrays) axis = take(meshlets);
    }
    fitted.cone_sines = take(meshlets);
    fitted.positions = {};
    for (int axis = 0; axis < 3 && fitted.layout->copies_positions; ++axis) {
        fitted.positions[axis] = take(vertices);
        std::fill(next - meshlet_padding, next, first[axis]);
    }
}

}  // namespace

void fit_meshlets(Meshlets& fitted, std::span<const glm::vec3> positions, Cones cones) {
    share_out_storage(fitted, positions.empty() ? glm::vec3(0) : positions[0]);
    fitted.bounds = loops::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, fitted.layout->meshlets.size(), 64), Bounds{},
        [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
            for (std::size_t i = range.begin(); i < range.end(); ++i)
                bounds.add(fit(fitted, i, positions, cones));
            return bounds;
        },
        [](Bounds a, const Bounds& b) {
            a.add(b);
            return a;
        });
}

}  // namespace tessera
