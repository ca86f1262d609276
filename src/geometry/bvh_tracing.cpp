#include <algorithm>
#include <cmath>

#include <tessera/geometry/bvh.hpp>

#include "geometry/longest_axis.hpp"

namespace tessera {
namespace {

/// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): in a space sheared so that the
/// ray is the z axis, two triangles compute the same value for the edge they share.
class ShearedRay {
public:
    explicit ShearedRay(const Ray& ray) : origin_(ray.origin) {
        z_ = longest_axis(glm::abs(ray.direction));
        x_ = (z_ + 1) % 3;
        y_ = (z_ + 2) % 3;
        if (ray.direction[z_] < 0) std::swap(x_, y_);
        shear_ = glm::vec3(ray.direction[x_], ray.direction[y_], 1) / ray.direction[z_];
    }

    /// Where the ray's line meets the triangle, at any distance.
    [[nodiscard]] std::optional<RayHit> meet(const std::array<glm::vec3, 3>& corners, RaySides sides) const {
        const glm::dvec3 a = sheared(corners[0]), b = sheared(corners[1]), c = sheared(corners[2]);
        // Products of floats are exact in doubles, so these signs are too.
        const double u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
        const bool front = std::min(u, std::min(v, w)) >= 0, back = std::max(u, std::max(v, w)) <= 0;
        if (front == back || sides == (front ? RaySides::back : RaySides::front)) return std::nullopt;
        const glm::dvec3 weights = glm::dvec3(u, v, w) / (u + v + w);
        return RayHit{float(weights.x * a.z + weights.y * b.z + weights.z * c.z), 0, glm::vec3(weights)};
    }

private:
    [[nodiscard]] glm::vec3 sheared(const glm::vec3& point) const {
        const float* from = &origin_.x;
        const float* to = &point.x;
        const float z = to[z_] - from[z_];
        return {to[x_] - from[x_] - shear_.x * z, to[y_] - from[y_] - shear_.y * z, shear_.z * z};
    }

    glm::vec3 origin_, shear_{0};
    int x_ = 0, y_ = 0, z_ = 0;
};

/// Widens each box test by more than its rounding error (Ize, "Robust BVH Ray Traversal", 2013).
constexpr float box_test_slack = 8 * std::numeric_limits<float>::epsilon();

}  // namespace

std::optional<RayHit> Bvh::trace(const Ray& ray, RaySides sides, bool stop_at_first) const {
    if (nodes_.empty() || ray.direction == glm::vec3(0) || !Bounds{ray.origin, ray.direction}.is_finite()) {
        return std::nullopt;
    }
    const ShearedRay sheared(ray);
    const glm::vec3 inverse = 1.0f / ray.direction;
    const std::array<bool, 3> backwards{inverse.x < 0, inverse.y < 0, inverse.z < 0};
    std::optional<RayHit> closest;
    // It is kept finite, so that a child with an empty box, whose entry distance is infinite, is never
    // entered.
    float limit = std::min(ray.max_distance, std::numeric_limits<float>::max() / 2);
    const auto reaches = [](float entry, float exit) {
        return entry <= exit + std::abs(exit) * box_test_slack;
    };

    struct Pending {
        Child child;
        float entry;
    };
    std::array<Pending, max_depth*(width - 1) + 1> stack;  // NOLINT(*-member-init): too hot to clear
    stack[0] = {{0, 0}, ray.min_distance};
    for (int top = 1; top > 0;) {
        const auto [child, child_entry] = stack[--top];
        if (!reaches(child_entry, limit)) continue;
        for (std::uint32_t i = child.first; i < child.first + child.count; ++i) {
            std::optional<RayHit> hit = sheared.meet(triangles_[i].corners, sides);
            if (!hit || !(hit->distance >= ray.min_distance && hit->distance <= limit)) continue;
            hit->triangle = triangles_[i].index;
            if (stop_at_first) return hit;
            if (closest && hit->distance == limit && closest->triangle < hit->triangle) continue;
            closest = hit;
            limit = hit->distance;
        }
        if (child.count != 0) continue;

        const Node& node = nodes_[child.first];
        std::array<float, width> entries{}, exits{};
#pragma GCC unroll 1  // Left whole, the loop becomes one vector operation a line.
        for (int i = 0; i < width; ++i) {
            float entry = ray.min_distance, exit = limit;
            // A ray within a box's side gives 0 * infinity, a NaN, which this order of operands ignores.
            for (int axis = 0; axis < 3; ++axis) {
                const int first_side = backwards[axis] ? 1 : 0;
                const float in = (node.sides[first_side][axis][i] - ray.origin[axis]) * inverse[axis];
                const float out = (node.sides[1 - first_side][axis][i] - ray.origin[axis]) * inverse[axis];
                entry = in > entry ? in : entry;
                exit = out < exit ? out : exit;
            }
            entries[i] = entry;
            exits[i] = exit;
        }
        const int bottom = top;
        for (int i = 0; i < width; ++i) {
            if (!reaches(entries[i], exits[i])) continue;
            // Nearest on top, so that an early hit rules out the rest.
            int slot = top++;
            for (; slot > bottom && stack[slot - 1].entry < entries[i]; --slot) stack[slot] = stack[slot - 1];
            stack[slot] = {node.children[i], entries[i]};
        }
    }
    return closest;
}

std::optional<RayHit> Bvh::closest_hit(const Ray& ray, RaySides sides) const {
    return trace(ray, sides, false);
}

bool Bvh::any_hit(const Ray& ray, RaySides sides) const { return trace(ray, sides, true).has_value(); }

}  // namespace tessera
