#include "render/shadow_fitting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace tessera::detail {
namespace {

/// A flat map cannot reach 90 degrees, and is mostly wasted near it.
constexpr float widest_shadow_cone = 85;

}  // namespace

View shadow_view(const Light& light, const Bounds& scene) {
    const glm::vec3 direction = glm::normalize(glm::dvec3(light.direction));
    const glm::vec3 up = std::abs(direction.y) > 0.99f ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
    glm::mat4 to_view = look_at(glm::vec3(0), direction, up);
    to_view[3] = to_view * glm::vec4(light.type == LightType::spot ? -light.position : -scene.center(), 1);
    const Bounds seen = scene.transformed(to_view);
    const float size = std::max({seen.size().x, seen.size().y, seen.size().z, 1e-30f});

    if (light.type == LightType::spot) {
        const float half_angle =
            std::clamp(std::get<CutoffCone>(light.cone).outer, 0.01f, widest_shadow_cone);
        return {to_view, perspective(2 * half_angle, 1, std::max(-seen.max.z / 2, size * 1e-5f))};
    }
    // The margin keeps a flat scene from collapsing the box, or lying exactly on its near or far plane.
    const glm::vec3 half = glm::max(seen.size() / 2.0f, size / 1024) + glm::vec3(0, 0, size / 64);
    return {to_view, orthographic(-half.x, half.x, -half.y, half.y, -half.z, half.z)};
}

// Each corner is where three of the twelve planes meet, inside the other nine.
void visible_corners(const Bounds& box, const View& view, std::vector<glm::dvec3>& corners) {
    const glm::dmat4 rows = glm::transpose(glm::dmat4(view.view_to_clip) * glm::dmat4(view.world_to_view));
    std::array<glm::dvec4, 12> planes{};
    for (int axis = 0; axis < 3; ++axis) {
        planes[axis][axis] = 1;
        planes[axis].w = -box.min[axis];
        planes[3 + axis][axis] = -1;
        planes[3 + axis].w = box.max[axis];
        planes[6 + axis] = rows[3] - rows[axis];
        planes[9 + axis] = axis < 2 ? rows[3] + rows[axis] : rows[2];
    }
    // Without a far plane the last has no direction, and everything is inside it.
    for (glm::dvec4& plane : planes) plane /= std::max(glm::length(glm::dvec3(plane)), 1e-100);
    const double tolerance = 1e-6 * glm::length(glm::dvec3(box.size()));

    corners.clear();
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
                    corners.emplace_back(point);
                }
            }
        }
    }
}

Rect shadow_area(const View& light_view, const ShadowSettings& settings,
                 const std::vector<glm::dvec3>& receivers) {
    const Rect whole{0, 0, settings.size, settings.size};
    const glm::dmat4 to_clip = glm::dmat4(light_view.view_to_clip) * glm::dmat4(light_view.world_to_view);
    Bounds texels;
    for (const glm::dvec3& receiver : receivers) {
        const glm::dvec4 clip = to_clip * glm::dvec4(receiver, 1);
        if (!(clip.w > 0)) return whole;
        const glm::dvec2 uv = glm::clamp(glm::dvec2(clip.x, -clip.y) / clip.w, -1.0, 1.0) * 0.5 + 0.5;
        texels.add(glm::vec3(uv * double(settings.size), 0));
    }
    if (texels.empty()) return {};

    // Room for the filter and the normal offset. That offset is a length in the world, which spans more
    // texels where they are narrow: along the short side of the map, or towards the rim of a wide cone.
    const glm::vec2 scale(light_view.view_to_clip[0][0], light_view.view_to_clip[1][1]);
    const glm::vec2 stretch =
        light_view.is_orthographic() ? scale / std::min(scale.x, scale.y) : 1.0f + 2.0f / (scale * scale);
    const glm::ivec2 margin =
        glm::min((stretch + 1.0f) * (float(settings.pcf) / 2 + 2), float(settings.size));
    const glm::ivec2 first = glm::ivec2(texels.min) - margin;
    const glm::ivec2 end = glm::ivec2(texels.max) + margin + 1;
    return whole.intersect({first.x, first.y, end.x - first.x, end.y - first.y});
}

}  // namespace tessera::detail
