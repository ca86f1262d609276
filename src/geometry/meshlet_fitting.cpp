#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include "geometry/meshlet_building.hpp"

namespace tessera {
namespace {

constexpr float no_cone = 2;

using MeshletPoints = std::array<glm::vec3, Meshlet::max_vertices>;

void put(Meshlets::Coordinates& arrays, std::size_t index, const glm::vec3& value) {
    for (int axis = 0; axis < 3; ++axis) arrays[axis][index] = value[axis];
}

std::array<glm::vec3, 3> corners_of(std::int32_t packed, const MeshletPoints& points) {
    return {points[packed & 255], points[packed >> 8 & 255], points[packed >> 16]};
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

/// The axis, and the sine of the half-angle.
glm::vec4 normal_cone(std::span<const std::int32_t> primitives, const MeshletPoints& points) {
    std::array<glm::vec3, Meshlet::max_primitives> normals;
    glm::vec3 sum(0);
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        const std::array<glm::vec3, 3> corner = corners_of(primitives[i], points);
        normals[i] = glm::normalize(glm::cross(corner[1] - corner[0], corner[2] - corner[0]));
        sum += normals[i];
    }
    const glm::vec3 axis = glm::normalize(sum);
    // A triangle without area may still be needed to close a crack once its corners are snapped.
    if (!is_finite_point(axis)) return {0, 0, 0, no_cone};
    float cosine = 1;
    for (std::size_t i = 0; i < primitives.size(); ++i) cosine = std::min(cosine, glm::dot(axis, normals[i]));
    // The margin keeps faces seen almost edge-on, whose winding on screen is down to rounding.
    return {axis, cosine > 0 ? std::sqrt(1 - cosine * cosine) + 0.02f : no_cone};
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
        put(fitted.positions, meshlet.first_vertex + i, points[i]);
        bounds.add(points[i]);
        zero_if_finite += points[i] * 0.0f;
    }
    if (!is_finite_point(zero_if_finite)) bounds = bounds_of_finite_primitives(primitives, points);
    if (!bounds.empty()) {
        put(fitted.centers, index, bounds.center());
        put(fitted.half_sizes, index, glm::max(bounds.max - bounds.center(), bounds.center() - bounds.min));
    }
    if (cones == Cones::yes) {
        const glm::vec4 cone = normal_cone(primitives, points);
        put(fitted.cone_axes, index, cone);
        fitted.cone_sines[index] = cone.w;
    }
    return bounds;
}

}  // namespace

std::shared_ptr<const Meshlets> fit_meshlets(std::shared_ptr<const MeshletLayout> layout,
                                             std::span<const glm::vec3> positions, Cones cones) {
    const std::size_t count = layout->meshlets.size();
    auto fitted = std::make_shared<Meshlets>();
    for (int axis = 0; axis < 3; ++axis) {
        fitted->positions[axis].resize(layout->vertices.size());
        fitted->centers[axis].resize(count + meshlet_padding);
        fitted->half_sizes[axis].resize(count + meshlet_padding);
        fitted->cone_axes[axis].resize(count + meshlet_padding);
    }
    fitted->cone_sines.resize(count + meshlet_padding, no_cone);
    fitted->layout = std::move(layout);
    fitted->bounds = tbb::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, count, 64), Bounds{},
        [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
            for (std::size_t i = range.begin(); i < range.end(); ++i)
                bounds.add(fit(*fitted, i, positions, cones));
            return bounds;
        },
        [](Bounds a, const Bounds& b) {
            a.add(b);
            return a;
        });
    return fitted;
}

}  // namespace tessera
