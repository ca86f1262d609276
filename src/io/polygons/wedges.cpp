#include "io/polygons/wedges.hpp"

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>

namespace tessera {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

/// The angle whose sine and cosine are in this proportion, to 1e-5 radians. The sine is not negative.
/// The polynomial is the arc tangent of Abramowitz and Stegun.
[[gnu::always_inline]] inline float angle_of(float sine, float cosine) {
    const float t = (std::abs(cosine) - sine) / (std::abs(cosine) + sine);
    const float s = t * t;
    const float arc =
        t * (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
    return std::abs(half_turn / 2 - std::copysign(half_turn / 4 + arc, cosine));
}

/// The two edges from each triangle's first corner: x, y and z of one, then of the other.
using EdgeRows = std::array<TriangleWedges::Row, 6>;

template <class Point>
void gather_edges(const Point* points, const std::uint32_t* corners, std::size_t count, EdgeRows& edges) {
    for (std::size_t i = 0; i < count; ++i, corners += 3) {
        const Point first = points[corners[1]] - points[corners[0]];
        const Point second = points[corners[2]] - points[corners[0]];
        for (int axis = 0; axis < 3; ++axis) {
            edges[axis][i] = float(first[axis]);
            edges[3 + axis][i] = float(second[axis]);
        }
    }
}

}  // namespace

float corner_angle(const Polygons& polygons, Face face, std::size_t corner) {
    const glm::dvec3 a = polygons.point_at(face.before(corner)) - polygons.point_at(corner);
    const glm::dvec3 b = polygons.point_at(face.after(corner)) - polygons.point_at(corner);
    const double sine = glm::length(glm::cross(a, b));
    const double cosine = glm::dot(a, b);
    const double scale = 1 / (sine + std::abs(cosine));
    return std::isnormal(scale) ? angle_of(float(sine * scale), float(cosine * scale)) : 0;
}

void TriangleWedges::measure(const Polygons& polygons, std::size_t first, std::size_t count) {
    EdgeRows edges;
    if (polygons.precise_positions.empty()) {
        gather_edges(polygons.positions.data(), &polygons.corners[3 * first], count, edges);
    } else {
        gather_edges(polygons.precise_positions.data(), &polygons.corners[3 * first], count, edges);
    }
    for (std::size_t i = 0; i < count; ++i) {
        // Scaled to the triangle, so that the squares of very small or very large areas stay in range.
        const float scale = 1 / (std::abs(edges[0][i]) + std::abs(edges[1][i]) + std::abs(edges[2][i]));
        const float ax = edges[0][i] * scale, ay = edges[1][i] * scale, az = edges[2][i] * scale;
        const float bx = edges[3][i] * scale, by = edges[4][i] * scale, bz = edges[5][i] * scale;
        const float nx = ay * bz - az * by, ny = az * bx - ax * bz, nz = ax * by - ay * bx;
        // All three corners span the same area, which serves as each one's sine.
        const float sine = std::sqrt(nx * nx + ny * ny + nz * nz);
        normals[0][i] = nx / sine;
        normals[1][i] = ny / sine;
        normals[2][i] = nz / sine;
        angles[0][i] = angle_of(sine, ax * bx + ay * by + az * bz);
        angles[1][i] = angle_of(sine, ax * (ax - bx) + ay * (ay - by) + az * (az - bz));
        angles[2][i] = std::abs(half_turn - angles[0][i] - angles[1][i]);
    }
}

}  // namespace tessera
