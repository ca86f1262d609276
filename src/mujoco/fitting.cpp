#include "mujoco/fitting.hpp"

#include <algorithm>
#include <bit>

#include <glm/geometric.hpp>

#include <tessera/simd/portable_math.hpp>

#include "scene/mirror_planes.hpp"

namespace tessera::mujoco {
namespace {

/// A rectangle in normalised device coordinates, which is empty until something is added.
struct Footprint {
    glm::vec2 low{1}, high{-1};
    bool crosses_near_plane = false;

    [[nodiscard]] bool empty() const { return !(low.x < high.x && low.y < high.y); }
    void add(const Footprint& other) {
        if (other.empty()) return;
        *this = {glm::min(low, other.low), glm::max(high, other.high),
                 crosses_near_plane || other.crosses_near_plane};
    }
    void intersect(const Footprint& other) {
        low = glm::max(low, other.low);
        high = glm::min(high, other.high);
    }
    /// In a target of this size, with `margin` more on each side.
    [[nodiscard]] Rect pixels(glm::ivec2 size, int margin) const {
        const glm::vec2 half = glm::vec2(size) / 2.0f;
        const glm::ivec2 first = glm::ivec2(glm::floor(glm::vec2(1 + low.x, 1 - high.y) * half)) - margin;
        const glm::ivec2 end = glm::ivec2(glm::ceil(glm::vec2(1 + high.x, 1 - low.y) * half)) + margin;
        return {first.x, first.y, end.x - first.x, end.y - first.y};
    }
};

glm::mat4 world_to_clip(const View& view) { return view.view_to_clip * view.world_to_view; }

/// A rectangle that holds what the view shows of the box. It may be larger than that, but never smaller.
Footprint footprint_of(const GeomBox& box, const glm::mat4& to_clip) {
    const Geom& geom = *box.geom;
    const glm::vec4 middle = to_clip * glm::vec4(geom.position + geom.axes * box.center, 1);
    std::array<glm::vec4, 3> edges;
    for (int axis = 0; axis < 3; ++axis)
        edges[axis] = to_clip * glm::vec4(geom.axes[axis] * box.half_size[axis], 0);
    // A frustum's plane is linear in clip space, such as x + w or x - w. This is the most by which x, y and
    // z,
    // each plus its `weight` times w, differ between the middle of the box and a corner.
    const auto spread = [&](const glm::vec3& weight) {
        glm::vec3 sum(0);
        for (const glm::vec4& edge : edges) sum += glm::abs(glm::vec3(edge) + weight * edge.w);
        return sum;
    };
    // The middle's distances inside the right, top and near planes, and then inside the left and bottom ones.
    const glm::vec3 below_high = middle.w - glm::vec3(middle), high_spread = spread(glm::vec3(-1));
    const glm::vec2 above_low = middle.w + glm::vec2(middle), low_spread = spread(glm::vec3(1));
    if (glm::any(glm::lessThan(below_high, -high_spread)) || glm::any(glm::lessThan(above_low, -low_spread)))
        return {};
    if (!(below_high.z > high_spread.z)) return {glm::vec2(-1), glm::vec2(1), true};

    // A corner projects to center + (x - center * w) / w, and the smallest w makes that offset largest.
    const glm::vec3 center = glm::vec3(middle) / middle.w;
    const float least_w = middle.w - std::abs(edges[0].w) - std::abs(edges[1].w) - std::abs(edges[2].w);
    const glm::vec2 reach = spread(-center) / least_w;
    Footprint footprint{glm::vec2(-1), glm::vec2(1)};
    footprint.intersect({glm::vec2(center) - reach, glm::vec2(center) + reach});
    return footprint;
}

glm::vec3 nearest_point(const GeomBox& box, const glm::vec3& point) {
    const Geom& geom = *box.geom;
    const glm::vec3 local = (point - geom.position) * geom.axes;
    return geom.position +
           geom.axes * glm::clamp(local, box.center - box.half_size, box.center + box.half_size);
}

/// The point of an endless plane that has the least depth in a perspective view, or nothing if the view
/// misses the plane. It lies on the ray through the picture's corner that descends most steeply.
std::optional<glm::vec3> nearest_in_view(const Geom& plane, const Eye& eye) {
    const glm::vec3 forward = glm::normalize(eye.forward);
    const glm::vec3 right = glm::normalize(glm::cross(forward, eye.up));
    const glm::vec3 up = glm::cross(right, forward);
    const glm::vec3 down = -plane.axes[2];
    const glm::vec3 steepest = forward * eye.near +
                               right * (glm::dot(right, down) > 0 ? eye.right : eye.left) +
                               up * (glm::dot(up, down) > 0 ? eye.top : eye.bottom);
    const float descent = glm::dot(steepest, down);
    if (!(descent > 0)) return std::nullopt;
    return eye.position + steepest * (height_above(plane, eye.position) / descent);
}

/// How many texels across a light's map must be, for one to be no larger than a pixel where the receiver is
/// nearest to the eye.
float texels_needed(const GeomBox& receiver, const GlLight& light, float half_width, const Eye& eye,
                    int height) {
    glm::vec3 nearest = nearest_point(receiver, eye.position);
    float depth = std::max(glm::distance(nearest, eye.position), eye.near);
    if (receiver.geom->shape == Shape::plane && !eye.is_orthographic) {
        const std::optional<glm::vec3> seen = nearest_in_view(*receiver.geom, eye);
        if (!seen) return 0;
        depth = std::max(depth, glm::dot(*seen - eye.position, glm::normalize(eye.forward)));
        nearest = nearest_point(receiver, *seen);
    }
    const float map_width = 2 * half_width * (light.is_spot ? glm::distance(nearest, light.position) : 1);
    return map_width / (pixel_size(eye, height) * (eye.is_orthographic ? 1 : depth));
}

/// The sides of a perspective view are given at a distance of 1.
glm::mat4 projection(bool is_orthographic, glm::vec2 low, glm::vec2 high, const Eye& eye) {
    return (is_orthographic ? orthographic : frustum)(low.x, high.x, low.y, high.y, eye.near, eye.far);
}

/// A directional light's map is a square, so its turn around the light decides which shadows it holds.
glm::vec3 shadow_map_up(const glm::vec3& direction) {
    return glm::cross(direction, glm::length(glm::cross(direction, glm::vec3(-1, 0, 0))) > 0.1f
                                     ? glm::vec3(-1, 0, 0)
                                     : glm::vec3(0, 1, 0));
}

}  // namespace

View camera_view(const Eye& eye) {
    const float distance = eye.is_orthographic ? 1 : eye.near;
    glm::mat4 to_view = look_at(glm::vec3(0), eye.forward, eye.up);
    to_view[3] = to_view * glm::vec4(-eye.position, 1);
    return {to_view, projection(eye.is_orthographic, glm::vec2(eye.left, eye.top) / distance,
                                glm::vec2(eye.right, eye.bottom) / distance, eye)};
}

std::optional<MirrorFit> fit_mirror(const World& world, const Layout& layout, glm::ivec2 size) {
    const GeomBox* mirror = layout.mirror();
    if (mirror == nullptr || !world.flags.reflection) return std::nullopt;
    const Geom& geom = *mirror->geom;
    // A box reflects in its top face.
    const float top = mirror->half_size.z;
    const glm::vec3 normal = geom.axes[2];
    const float eye_height = height_above(geom, world.eye.position) - top;
    if (!(eye_height > 0)) return std::nullopt;

    const detail::MirrorPlane plane{{normal, -glm::dot(normal, geom.position) - top}, eye_height * 1e-5f};
    const View camera = camera_view(world.eye);
    const View reflected = detail::reflected_view(camera, plane);
    const glm::mat4 to_clip = world_to_clip(reflected);
    Footprint shown;
    for (const GeomBox& box : layout.boxes()) {
        if (&box != mirror) shown.add(footprint_of(box, to_clip));
    }
    shown.intersect(footprint_of(*mirror, world_to_clip(camera)));
    if (shown.empty()) return std::nullopt;
    const Bounds in_sight{world.eye.position - world.eye.far, world.eye.position + world.eye.far};
    return MirrorFit{detail::clipped_at_mirror(reflected, plane, in_sight),
                     shown.pixels(size, 2).intersect({0, 0, size.x, size.y}), normal,
                     world.eye.position - normal * (2 * eye_height)};
}

bool plane_casts_shadow(const Geom& plane, const GlLight& light, const World& world, const Layout& layout) {
    const float lit_side =
        light.is_spot ? height_above(plane, light.position) : -glm::dot(light.direction, plane.axes[2]);
    if (height_above(plane, world.eye.position) * lit_side < 0) return true;
    // An infinite plane hides its other side.
    if (!(plane.size.x > 0 || plane.size.y > 0)) return false;
    return std::ranges::any_of(layout.boxes(), [&](const GeomBox& box) {
        const Geom& geom = *box.geom;
        const float height = height_above(plane, geom.position + geom.axes * box.center);
        // Objects sink into a floor a little, so they count by their centres, but planes by their corners.
        const float reach = glm::dot(glm::abs(plane.axes[2] * geom.axes), box.half_size);
        const float depth = (lit_side > 0 ? -height : height) + (geom.shape == Shape::plane ? reach : 0);
        return &geom != &plane && depth > 0;
    });
}

std::optional<MapFit> fit_shadow_map(const GlLight& light, const World& world, const Layout& layout,
                                     int height) {
    constexpr float widest_half_angle = 80;
    // For the filter, and the edge that lookups keep clear of.
    constexpr int margin_texels = 3;
    constexpr int least_resolution = 32;
    const Eye& eye = world.eye;
    const Visual& visual = world.visual;
    const float half_width =
        light.is_spot ? portable::tan_degrees(std::min(light.cutoff * visual.shadow_scale, widest_half_angle))
                      : visual.shadow_clip;
    if (!(half_width > 0)) return std::nullopt;
    View view{look_at(glm::vec3(0), light.direction, shadow_map_up(light.direction)),
              projection(!light.is_spot, glm::vec2(-half_width), glm::vec2(half_width), eye)};
    view.world_to_view[3] = view.world_to_view * glm::vec4(-light.position, 1);

    const glm::mat4 to_light = world_to_clip(view), to_camera = world_to_clip(camera_view(eye));
    Footprint casters, receivers;
    float texels_wanted = least_resolution;
    for (const GeomBox& box : layout.boxes()) {
        const Footprint lit = footprint_of(box, to_light);
        if (lit.empty()) continue;
        const Geom& geom = *box.geom;
        if (geom.casts_shadow &&
            (geom.shape != Shape::plane || plane_casts_shadow(geom, light, world, layout)))
            casters.add(lit);
        if (!box.is_opaque || footprint_of(box, to_camera).empty()) continue;
        receivers.add(lit);
        texels_wanted = std::max(texels_wanted, texels_needed(box, light, half_width, eye, height));
    }
    casters.intersect(receivers);
    if (casters.empty()) return std::nullopt;

    // Halving keeps the texels still while things move, so that shadows' edges do not crawl.
    int resolution = visual.shadow_size;
    while (float(resolution) >= 2 * texels_wanted) resolution /= 2;
    // Shadows end where MuJoCo's map does. Lookups stop two texels short of the right and bottom of a drawn
    // area, unless that is the texture's own border, so those two texels never call for a larger texture.
    const int end = resolution + 2;
    const Rect area = casters.pixels(glm::ivec2(resolution), margin_texels).intersect({0, 0, end, end});
    const int size = int(std::bit_ceil(unsigned(std::min(std::max(area.width, area.height), resolution))));
    const float texel = 2 * half_width / float(resolution);
    const glm::vec2 top_left(float(area.x) * texel - half_width, half_width - float(area.y) * texel);
    const float side = float(size) * texel;
    view.view_to_clip =
        projection(!light.is_spot, top_left - glm::vec2(0, side), top_left + glm::vec2(side, 0), eye);
    const Rect drawn{0, 0, std::min(area.width, size), std::min(area.height, size)};
    return MapFit{view, size, drawn, !casters.crosses_near_plane};
}

}  // namespace tessera::mujoco
