#include "render/visible_corners.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace tessera::detail {
namespace {

glm::dmat4 world_to_clip_of(const View& view) {
    return glm::dmat4(view.view_to_clip) * glm::dmat4(view.world_to_view);
}

}  // namespace

Planes side_planes(const View& view) {
    const glm::dmat4 rows = glm::transpose(world_to_clip_of(view));
    return {rows[3] - rows[0], rows[3] + rows[0], rows[3] - rows[1], rows[3] + rows[1]};
}

Planes frustum_planes(const View& view) {
    const glm::dmat4 rows = glm::transpose(world_to_clip_of(view));
    Planes planes = side_planes(view);
    planes.append(std::array{rows[3] - rows[2], rows[2]});
    return planes;
}

// Each corner is where three of the planes meet, inside all the others.
Corners corners_within(const Bounds& box, Planes planes) {
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 along(0);
        along[axis] = 1;
        planes.append(std::array{glm::dvec4(along, -box.min[axis]), glm::dvec4(-along, box.max[axis])});
    }
    // A far plane at infinity has no direction, and everything is inside it.
    for (glm::dvec4& plane : planes) plane /= std::max(glm::length(glm::dvec3(plane)), 1e-100);
    const double tolerance = 1e-6 * glm::length(glm::dvec3(box.size()));

    Corners corners;
    for (std::size_t a = 0; a < planes.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            for (std::size_t c = 0; c < b; ++c) {
                const glm::dmat3 normals{planes[a], planes[b], planes[c]};
                if (std::abs(glm::determinant(normals)) < 1e-12) continue;
                const glm::dvec4 point(
                    -glm::dvec3(planes[a].w, planes[b].w, planes[c].w) * glm::inverse(normals), 1);
                if (std::ranges::all_of(planes, [&](const glm::dvec4& plane) {
                        return glm::dot(plane, point) >= -tolerance;
                    })) {
                    corners.push_back(point);
                }
            }
        }
    }
    return corners;
}

Rect pixels_around(const Corners& corners, const View& view, const glm::ivec2& size,
                   const glm::vec2& margin) {
    const Rect whole{0, 0, size.x, size.y};
    const glm::dmat4 to_clip = world_to_clip_of(view);
    Bounds pixels;
    for (const glm::dvec3& corner : corners) {
        const glm::dvec4 clip = to_clip * glm::dvec4(corner, 1);
        if (!(clip.w > 0)) return whole;
        const glm::dvec2 uv = glm::clamp(glm::dvec2(clip.x, -clip.y) / clip.w, -1.0, 1.0) * 0.5 + 0.5;
        pixels.add(glm::vec3(uv * glm::dvec2(size), 0));
    }
    if (pixels.empty()) return {};
    const glm::ivec2 room = glm::min(margin, glm::vec2(size));
    const glm::ivec2 first = glm::ivec2(pixels.min) - room;
    const glm::ivec2 end = glm::ivec2(pixels.max) + room + 1;
    return whole.intersect({first.x, first.y, end.x - first.x, end.y - first.y});
}

Rect pixels_around(const Bounds& box, const View& view, const glm::ivec2& size) {
    return pixels_around(corners_within(box, side_planes(view)), view, size, glm::vec2(1));
}

}  // namespace tessera::detail
