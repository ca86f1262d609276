// Rays against a whole stage. One ray meets 16 boxes or 16 triangles at a time under every instruction set,
// so the order of the work, and with it every answer, is the same on all of them.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "photo/traced_batches.hpp"

namespace tessera::detail::inline TESSERA_ISA {

inline constexpr float endless_reach = 1e30f;

struct SceneRay {
    glm::vec3 origin, direction;
    /// See-through triangles count only beyond this distance. Opaque ones count from the origin, so a ray
    /// that leaves a decal or the bottom of a glass still finds what lies flat against it.
    float skip = 0;
    float reach = endless_reach;
};

struct SceneHit {
    /// -1 for a miss.
    std::int32_t placement = -1;
    std::int32_t triangle = 0;
};

/// The most that lies along a ray.
enum class Obstacle : std::uint8_t { none, see_through, opaque };

/// A side of a triangle. Its corners run counter-clockwise as seen from the front.
enum class TriangleSide : std::uint8_t { neither, front, back };

class RayScene {
public:
    static constexpr int width = 16;
    /// Deeper nodes split at the median, which takes 2^32 items to their leaves in 8 levels more.
    static constexpr int max_heuristic_depth = 12;
    static constexpr int max_depth = max_heuristic_depth + 9;

    /// A node, or with a count above 0 a leaf: a TrianglePacket or an Instance.
    struct Child {
        std::uint32_t first, count;
    };
    struct alignas(64) Node {
        /// [low or high side][axis][child].
        std::array<std::array<std::array<float, width>, 3>, 2> sides;
        std::array<Child, width> children;
    };
    /// Lanes that are not in use hold a triangle without area, which no ray hits.
    struct alignas(64) TrianglePacket {
        using Points = std::array<std::array<float, width>, 3>;
        Points corner, first_edge, second_edge;
        /// The sign bit marks a see-through triangle.
        std::array<std::int32_t, width> triangles;
        std::array<std::int32_t, width> placements;
    };
    struct TriangleTree {
        std::vector<Node> nodes;
        std::vector<TrianglePacket> packets;
    };

    explicit RayScene(const TracedBatches& batches);

    /// Of two faces that lie back to back, it finds the one that is meant to be seen from the ray's side.
    [[nodiscard]] SceneHit closest_hit(const SceneRay& ray) const;
    /// Faster, since it stops at the first opaque triangle that it finds.
    [[nodiscard]] Obstacle obstacle(const SceneRay& ray) const;

private:
    struct Instance {
        glm::mat4 to_mesh;
        std::uint32_t tree;
        std::int32_t placement;
        bool is_see_through;
    };

    template <class Query>
    void search(const SceneRay& ray, Query& query) const;

    /// Most placements are copied into one tree in the stage's space, which is the quickest to search.
    TriangleTree merged_;
    /// Meshes with too many copies for that have a tree each, under a tree of their placements.
    std::vector<TriangleTree> mesh_trees_;
    std::vector<Node> instance_nodes_;
    std::vector<Instance> instances_;
    /// For each placement, the side of its triangles, as their tree holds them, that loses a tie.
    std::vector<TriangleSide> losing_sides_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
