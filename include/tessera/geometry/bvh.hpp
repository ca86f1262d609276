// Rays against the triangles of a mesh, for picking and for baking.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <tessera/geometry/mesh.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The points origin + direction * distance, for distances from `min_distance` to `max_distance`.
/// Distances count in lengths of `direction`, so they survive an affine transform of the ray.
struct Ray {
    glm::vec3 origin{0};
    glm::vec3 direction{0, 0, -1};
    float min_distance = 0;
    float max_distance = std::numeric_limits<float>::infinity();

    [[nodiscard]] glm::vec3 at(float distance) const { return origin + direction * distance; }
    [[nodiscard]] Ray transformed(const glm::mat4& transform) const {
        return {transform * glm::vec4(origin, 1), transform * glm::vec4(direction, 0), min_distance,
                max_distance};
    }
};

/// Which sides of a triangle stop a ray.
enum class RaySides : std::uint8_t { both, front, back };

struct RayHit {
    float distance = 0;
    /// The triangle's index in the mesh.
    std::uint32_t triangle = 0;
    /// The weights of its three corners at the hit.
    glm::vec3 weights{0};
};

/// A four-way bounding volume hierarchy over a mesh's triangles. Lines and points are never hit.
/// Queries may run on many threads at once, give the same answer on every machine, and are watertight:
/// no ray slips between triangles that share an edge. A ray that is not finite or has no direction misses.
class Bvh {
public:
    /// Builds in parallel. Keeps its own copy of the triangles, about 70 bytes each.
    explicit Bvh(const Mesh& mesh);

    /// Of hits at one distance, the triangle that comes first in the mesh.
    [[nodiscard]] std::optional<RayHit> closest_hit(const Ray& ray, RaySides sides = RaySides::both) const;
    /// Faster, since it stops at the first triangle found.
    [[nodiscard]] bool any_hit(const Ray& ray, RaySides sides = RaySides::both) const;

private:
    static constexpr int width = 4;
    /// Below this depth nodes split at the median, so that no mesh can outgrow the traversal stack.
    static constexpr int max_heuristic_depth = 24;
    static constexpr int max_depth = max_heuristic_depth + 16;

    /// A leaf of `count` triangles from `first`, or with a count of 0 the node numbered `first`.
    struct Child {
        std::uint32_t first, count;
    };
    struct Node {
        /// [low or high side][axis][child], so that one axis of all children is tested at once.
        std::array<std::array<std::array<float, width>, 3>, 2> sides;
        std::array<Child, width> children;
    };
    struct Triangle {
        std::array<glm::vec3, 3> corners;
        std::uint32_t index;
    };

    [[nodiscard]] std::optional<RayHit> trace(const Ray& ray, RaySides sides, bool stop_at_first) const;

    std::vector<Node> nodes_;
    std::vector<Triangle> triangles_;
};

}  // namespace tessera
#pragma GCC visibility pop
