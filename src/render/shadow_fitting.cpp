#include "render/shadow_fitting.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/shaders/prepared_light.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The share of a cascade's usable width in which it does not yet give way to the next, with some to spare.
constexpr float cascade_core = 1 - 2.2f * Shadow::cascade_blend;

Shadow::Layout layout_of(const Light& light) {
    if (light.type == LightType::point) return Shadow::Layout::cube;
    return light.shadow->cascades > 1 ? Shadow::Layout::cascades : Shadow::Layout::single;
}

int guard_of(const Light& light) {
    const bool is_plain = layout_of(light) == Shadow::Layout::single && !SoftFilter::is_needed(*light.shadow);
    return is_plain ? 0 : guard_texels(*light.shadow);
}

/// The share of a map's width that lies between its guard texels.
float usable_share(const Light& light) { return 1 - 2 * float(guard_of(light)) / float(map_size_of(light)); }

glm::mat4 looking_along(const glm::vec3& ahead, const glm::vec3& from) {
    const glm::vec3 direction = glm::normalize(glm::dvec3(ahead));
    const glm::vec3 up = std::abs(direction.y) > 0.99f ? glm::vec3(0, 0, 1) : glm::vec3(0, 1, 0);
    glm::mat4 to_view = look_at(glm::vec3(0), direction, up);
    to_view[3] = to_view * glm::vec4(-from, 1);
    return to_view;
}

/// Nothing closer than this to a light casts or receives its shadow.
float least_near_distance(const Bounds& scene, const ShadowSubjects& subjects) {
    return 1e-5f * longest_side(subjects.empty() ? scene : subjects[subjects.size() - 1].box);
}

View perspective_view(const Light& light, const glm::vec3& ahead, float half_angle, const Bounds& casters,
                      const ShadowSubjects& subjects) {
    const glm::mat4 to_view = looking_along(ahead, light.position);
    const Bounds seen = casters.transformed(to_view);
    const float edge = portable::tan_degrees(half_angle) / usable_share(light);
    return {to_view,
            frustum(-edge, edge, -edge, edge, std::max(-seen.max.z / 2, least_near_distance(seen, subjects)),
                    std::numeric_limits<float>::infinity())};
}

/// The margin keeps a flat scene from collapsing the box, or lying exactly on its near or far plane.
glm::vec3 half_extent(const Bounds& seen) {
    const float size = longest_side(seen);
    return glm::max(seen.size() / 2.0f, size / 1024) + glm::vec3(0, 0, size / 64);
}

/// A directional light's view, in which the casters fill `share` of the width.
View parallel_view(const Light& light, const Bounds& casters, float share) {
    const glm::mat4 to_view = looking_along(light.direction, casters.center());
    glm::vec3 half =
        half_extent(casters.transformed(to_view)) / glm::vec3(glm::vec2(usable_share(light) * share), 1);
    if (light.shadow->disc_radius > 0)
        half.x = half.y = std::max(half.x, half.y);  // Or the disc would be an oval.
    return {to_view, orthographic(-half.x, half.x, -half.y, half.y, -half.z, half.z)};
}

/// A directional light's view that is twice as wide as the subject, and as deep as the whole scene.
View subject_view(const Light& light, const Bounds& subject, const Bounds& casters) {
    const glm::mat4 to_view = looking_along(light.direction, subject.center());
    const glm::vec3 size = subject.transformed(to_view).size();
    const float half = std::max({size.x, size.y, size.z / 16}) / usable_share(light);
    const Bounds seen = casters.transformed(to_view);
    const float depth = half_extent(seen).z + std::abs(seen.center().z);
    return {to_view, orthographic(-half, half, -half, half, -depth, depth)};
}

Corners corners_also_within(const Receivers& receivers, Planes planes) {
    planes.append(receivers.planes);
    return corners_within(receivers.box, planes);
}

/// The corners of the part of the receivers that a view from the light shows.
Corners receivers_in(const View& view, const Receivers& receivers) {
    if (view.is_orthographic()) return receivers.corners;
    // Leaving out the very apex keeps every corner in front of the light.
    Planes planes = side_planes(view);
    planes.push_back(-glm::dvec4(glm::transpose(view.world_to_view)[2]) -
                     glm::dvec4(0, 0, 0, least_near_distance(receivers.box, receivers.subjects)));
    return corners_also_within(receivers, planes);
}

ShadowView with_area(const Light& light, const View& view, const Receivers& receivers) {
    const int size = map_size_of(light);
    if (light.type == LightType::spot && light.beam > 0) return {view, {0, 0, size, size}};
    // Room for the filter and the normal offset. That offset is a length in the world, which spans more
    // texels where they are narrow: along the short side of the map, or towards the rim of a wide cone.
    const glm::vec2 scale(view.view_to_clip[0][0], view.view_to_clip[1][1]);
    const glm::vec2 stretch =
        view.is_orthographic() ? scale / std::min(scale.x, scale.y) : 1.0f + 2.0f / (scale * scale);
    const glm::vec2 margin =
        stretch * (normal_offset_texels(*light.shadow) + 1) + float(SoftFilter::reach_of(*light.shadow) + 1);
    Corners box;
    for (int i = 0; i < 8 && !receivers.obstacles.empty(); ++i) box.push_back(receivers.obstacles.corner(i));
    // A penumbra spreads past its caster, and the filter must then lie wholly on drawn texels.
    Rect area = pixels_around(box, view, glm::ivec2(size), 2.0f * margin);
    if (!receivers.lit_at_vertices)
        area = area.intersect(pixels_around(receivers_in(view, receivers), view, glm::ivec2(size), margin));
    return {view, area.empty() ? Rect{} : area};
}

ShadowViews fit_cube(const Light& light, const Bounds& casters, const Receivers& receivers) {
    ShadowViews faces;
    for (int face = 0; face < 6; ++face) {
        glm::vec3 ahead(0);
        ahead[face / 2] = face % 2 == 0 ? 1 : -1;
        faces.push_back(
            with_area(light, perspective_view(light, ahead, 45, casters, receivers.subjects), receivers));
    }
    return faces;
}

/// Where a cascade ends, `share` of the way through them. Even ratios would match perspective exactly, but
/// spend too much on the first few steps, so they are mixed with even lengths (Zhang et al., "Parallel-Split
/// Shadow Maps", 2006).
double split_distance(double near, double far, float share, bool is_perspective) {
    const double even = glm::mix(near, far, double(share));
    if (!is_perspective || !(far > 0)) return even;
    const double start = std::max(near, far / 1000);
    return glm::mix(even, start * portable::pow(float(far / start), share), 0.8);
}

ShadowViews fit_cascades(const Light& light, const Bounds& casters, const Receivers& receivers) {
    const glm::dvec4 distance_plane = -glm::transpose(receivers.view.world_to_view)[2];
    double near = std::numeric_limits<double>::infinity();
    double far = -near;
    for (const glm::dvec3& corner : receivers.corners) {
        near = std::min(near, glm::dot(distance_plane, glm::dvec4(corner, 1)));
        far = std::max(far, glm::dot(distance_plane, glm::dvec4(corner, 1)));
    }
    const glm::mat4 to_view = looking_along(light.direction, casters.center());
    const glm::vec3 half = half_extent(casters.transformed(to_view));
    const int count = receivers.corners.empty() ? 0 : light.shadow->cascades;
    const auto split = [&](int i) {
        const double end =
            split_distance(near, far, float(i) / float(count), !receivers.view.is_orthographic());
        return distance_plane - glm::dvec4(0, 0, 0, i == 0 ? near : i == count ? far : end);
    };

    ShadowViews cascades;
    for (int i = 0; i < count; ++i) {
        Bounds slice;
        const bool holds_all = receivers.lit_at_vertices && i == count - 1;
        for (const glm::dvec3& corner : holds_all ? corners_within(receivers.box, {})
                                                  : corners_also_within(receivers, {split(i), -split(i + 1)}))
            slice.add(glm::clamp(glm::vec3(glm::dmat4(to_view) * glm::dvec4(corner, 1)), -half, half));
        if (slice.empty()) continue;
        // A width from a fixed series, and a place on whole texels, keep edges still while the camera moves.
        const float needed =
            std::max({slice.size().x, slice.size().y, half.z * 1e-4f}) / (usable_share(light) * cascade_core);
        const float width = portable::exp2(std::ceil(portable::log2(needed) * 4) / 4);
        const float texel = width / float(map_size_of(light));
        const glm::vec3 low = glm::round((slice.center() - width / 2) / texel) * texel;
        const View view{to_view, orthographic(low.x, low.x + width, low.y, low.y + width, -half.z, half.z)};
        cascades.push_back(with_area(light, view, receivers));
    }
    return cascades;
}

/// The height of what a view shows, at a point's distance.
float view_height_at(const View& view, const glm::vec3& point) {
    const float distance = view.is_orthographic() ? 1 : glm::distance(glm::vec3(view.eye()), point);
    return 2 * distance / std::abs(view.view_to_clip[1][1]);
}

/// The subjects that need a map of their own: the camera is close to them, and `finest` is much too wide.
ShadowSubjects subjects_lost_in(const View& finest, const Receivers& receivers) {
    const float map_width = 2 / std::min(finest.view_to_clip[0][0], finest.view_to_clip[1][1]);
    ShadowSubjects lost;
    for (const ShadowSubject& subject : receivers.subjects) {
        if (4 * view_height_at(receivers.view, subject.box.center()) < subject.enclosing_size &&
            4 * longest_side(subject.box) < map_width)
            lost.push_back(subject);
    }
    return lost;
}

ShadowFit fit_of(const Light& light, const ShadowViews& views) {
    return {views, layout_of(light), map_size_of(light)};
}

ShadowFit fit_directional(const Light& light, const Bounds& casters, const Receivers& receivers) {
    const bool has_cascades = layout_of(light) == Shadow::Layout::cascades;
    ShadowViews wide = has_cascades
                           ? fit_cascades(light, casters, receivers)
                           : ShadowViews{with_area(light, parallel_view(light, casters, 1), receivers)};
    const ShadowSubjects subjects =
        wide.empty() ? ShadowSubjects() : subjects_lost_in(wide[0].view, receivers);
    if (subjects.empty()) return fit_of(light, wide);
    // A lone flat floor has no shadow but the subject's.
    if (!has_cascades && subjects.size() == 1 && subjects[0].box.contains(receivers.obstacles))
        return fit_of(light, {with_area(light, subject_view(light, subjects[0].box, casters), receivers)});

    // Otherwise the subjects' maps are the first cascades. A coarser map leaves out what a finer one holds,
    // whose shadow it would smear far beyond the finer one's edge.
    Light cascaded = light;
    if (!has_cascades) {
        cascaded.shadow->cascades = 2;
        wide = {with_area(cascaded, parallel_view(cascaded, casters, cascade_core), receivers)};
    }
    ShadowViews views;
    float least_caster = 0;
    for (std::size_t i = subjects.size(); i-- > 0;) {
        const ShadowView fine =
            with_area(cascaded, subject_view(cascaded, subjects[i].box, casters), receivers);
        views.push_back({fine.view, fine.area, least_caster});
        least_caster = subjects[i].size_limit();
    }
    for (const ShadowView& coarse : wide) views.push_back({coarse.view, coarse.area, least_caster});
    return fit_of(cascaded, views);
}

}  // namespace

int map_size_of(const Light& light) {
    const int guard = guard_of(light);
    return guard == 0 ? light.shadow->size
                      : std::clamp(light.shadow->size + 2 * guard, SoftFilter::least_size, max_image_size);
}

ShadowFit fit_shadow(const Light& light, const Bounds& casters, const Receivers& receivers) {
    if (light.type == LightType::directional) return fit_directional(light, casters, receivers);
    if (light.type == LightType::point) return fit_of(light, fit_cube(light, casters, receivers));
    const View view =
        perspective_view(light, light.direction, covered_angle(light.cone), casters, receivers.subjects);
    return fit_of(light, {with_area(light, view, receivers)});
}

float rounding_offset(const Receivers& receivers) {
    if (receivers.subjects.empty()) return 0;
    // Under this ratio, the usual offset is ample.
    const ShadowSubject& innermost = receivers.subjects[receivers.subjects.size() - 1];
    const float scene_size = receivers.subjects[0].enclosing_size;
    constexpr float safe_ratio = 256;
    return scene_size > safe_ratio * longest_side(innermost.box) ? scene_size * 0x1p-22f : 0;
}

}  // namespace tessera::detail::inline TESSERA_ISA
