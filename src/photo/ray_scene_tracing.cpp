#include <algorithm>
#include <bit>
#include <cmath>

#include "photo/ray_scene.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// One value for each child of a node, or for each triangle of a packet.
using Wide = simd::FloatN<RayScene::width>;
using WideInt = simd::IntN<RayScene::width>;
using WideMask = simd::MaskN<RayScene::width>;

struct WideVector {
    Wide x, y, z;

    TESSERA_INLINE static WideVector of(const glm::vec3& v) { return {v.x, v.y, v.z}; }
    TESSERA_INLINE static WideVector of(const RayScene::TrianglePacket::Points& points) {
        return {Wide::load(points[0].data()), Wide::load(points[1].data()), Wide::load(points[2].data())};
    }
    [[nodiscard]] TESSERA_INLINE Wide dot(const WideVector& b) const {
        return fma(x, b.x, fma(y, b.y, z * b.z));
    }
    [[nodiscard]] TESSERA_INLINE WideVector cross(const WideVector& b) const {
        return {fma(y, b.z, -(z * b.y)), fma(z, b.x, -(x * b.z)), fma(x, b.y, -(y * b.x))};
    }
};

/// Which of a packet's triangles a ray hits, and how far along.
struct PacketHits {
    WideMask hit, is_see_through, is_back;
    Wide distance;
};

/// Möller and Trumbore's test. Each triangle is a little enlarged, so that no ray slips between two.
TESSERA_INLINE PacketHits hit_packet(const RayScene::TrianglePacket& packet, const SceneRay& ray, float reach,
                                     bool all_are_see_through) {
    constexpr float overlap = 2e-5f;
    const WideVector direction = WideVector::of(ray.direction);
    const WideVector corner = WideVector::of(packet.corner);
    const WideVector first = WideVector::of(packet.first_edge), second = WideVector::of(packet.second_edge);
    const WideVector to_corner{corner.x - ray.origin.x, corner.y - ray.origin.y, corner.z - ray.origin.z};
    const WideVector normal = first.cross(second);
    const WideVector moment = to_corner.cross(direction);
    const Wide scale = 1 / normal.dot(direction);
    const Wide u = moment.dot(second) * scale, v = -moment.dot(first) * scale;
    const WideMask is_see_through =
        (WideInt::load(packet.triangles.data()) < 0) | WideMask(all_are_see_through);
    // Where a decal or a glass lies flat against something, it must be met first every time and not by
    // chance.
    const Wide distance = normal.dot(to_corner) * scale * select(is_see_through, Wide(0.9999f), Wide(1));
    return {(u >= -overlap) & (v >= -overlap) & (u + v <= 1 + overlap) & (distance < reach) &
                (distance > select(is_see_through, Wide(ray.skip), Wide(0))),
            is_see_through, scale > 0, distance};
}

/// The slab test, with all that depends only on the ray worked out.
class BoxTester {
public:
    TESSERA_INLINE explicit BoxTester(const SceneRay& ray) {
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            // An infinite factor would give NaN.
            const float step = ray.direction[axis];
            const float inverse = 1 / (std::abs(step) > 1e-18f ? step : 1e-18f);
            inverse_[axis] = inverse;
            start_[axis] = -ray.origin[axis] * inverse;
            near_side_[axis] = inverse < 0 ? 1 : 0;
        }
    }

    /// A bit for each child that the ray enters within its reach. `entry` receives the distances.
    TESSERA_INLINE std::uint32_t test(const RayScene::Node& node, float reach, Wide& entry) const {
        const auto at = [&](int axis, int side) __attribute__((always_inline)) {
            return fma(Wide::load(node.sides[near_side_[axis] ^ side][axis].data()), inverse_[axis],
                       start_[axis]);
        };
        entry = max(max(at(0, 0), at(1, 0)), max(at(2, 0), 0));
        const Wide exit = min(min(at(0, 1), at(1, 1)), min(at(2, 1), reach));
        return (entry <= exit).bits();
    }

private:
    std::array<Wide, 3> inverse_, start_;
    std::array<int, 3> near_side_;
};

/// Calls visit(leaf) for each leaf that the ray enters within `reach`, until one returns true. With
/// NearestFirst, an early hit can shorten the reach and so rule out the rest.
template <bool NearestFirst, class Visit>
TESSERA_INLINE bool walk_tree(const std::vector<RayScene::Node>& nodes, const SceneRay& ray,
                              const float& reach, Visit visit) {
    if (nodes.empty()) return false;
    const BoxTester tester(ray);
    struct Pending {
        RayScene::Child child;
        float entry;
    };
    // NOLINTNEXTLINE(*-member-init): too hot to clear
    std::array<Pending, std::size_t{RayScene::max_depth} * RayScene::width> stack;
    Pending* top = stack.data();
    for (RayScene::Child next{0, 0};;) {
        if (next.count == 0) {
            const RayScene::Node& node = nodes[next.first];
            Wide entry;
            if (std::uint32_t entered = tester.test(node, reach, entry); entered != 0) {
                const std::array<float, RayScene::width> entries = entry.lanes();
                const auto take = [&]() __attribute__((always_inline)) {
                    const int child = std::countr_zero(entered);
                    entered &= entered - 1;
                    return Pending{node.children[child], entries[child]};
                };
                Pending first = take();
                const Pending* const bottom = top;
                while (entered != 0) {
                    Pending other = take();
                    Pending* slot = top++;
                    if constexpr (NearestFirst) {
                        if (other.entry < first.entry) std::swap(first, other);
                        for (; slot > bottom && slot[-1].entry < other.entry; --slot) *slot = slot[-1];
                    }
                    *slot = other;
                }
                next = first.child;
                continue;
            }
        } else if (visit(next.first)) {
            return true;
        }
        do {
            if (top == stack.data()) return false;
            --top;
        } while (NearestFirst && top->entry > reach);
        next = top->child;
    }
}

struct ClosestQuery {
    static constexpr bool nearest_first = true;
    float reach;
    const TriangleSide* losing_sides;
    /// More than the rounding error of the coordinates where the ray starts.
    float tie_margin;
    SceneHit hit;

    /// `placement` is -1 in the merged tree, whose packets say it.
    TESSERA_INLINE bool take(const PacketHits& hits, const RayScene::TrianglePacket& packet,
                             std::int32_t placement) {
        const std::array<float, RayScene::width> distances = hits.distance.lanes();
        const std::uint32_t backs = hits.is_back.bits();
        for (std::uint32_t left = hits.hit.bits(); left != 0; left &= left - 1) {
            const int lane = std::countr_zero(left);
            const std::int32_t owner = placement >= 0 ? placement : packet.placements[lane];
            const TriangleSide side = (backs >> lane & 1) != 0 ? TriangleSide::back : TriangleSide::front;
            // A side that loses ties counts as a little farther away than it is.
            const float distance =
                side == losing_sides[owner] ? distances[lane] * 1.0001f + tie_margin : distances[lane];
            if (distance >= reach) continue;
            reach = distance;
            hit = {owner, packet.triangles[lane] & INT32_MAX};
        }
        return false;
    }
};

struct ObstacleQuery {
    static constexpr bool nearest_first = false;
    float reach;
    Obstacle found = Obstacle::none;

    TESSERA_INLINE bool take(const PacketHits& hits, const RayScene::TrianglePacket& /*packet*/,
                             std::int32_t /*placement*/) {
        found = any(hits.hit & !hits.is_see_through) ? Obstacle::opaque : Obstacle::see_through;
        return found == Obstacle::opaque;
    }
};

template <class Query>
TESSERA_INLINE bool search_triangles(const RayScene::TriangleTree& tree, const SceneRay& ray, Query& query,
                                     std::int32_t placement = -1, bool is_see_through = false) {
    return walk_tree<Query::nearest_first>(
        tree.nodes, ray, query.reach, [&](std::uint32_t leaf) __attribute__((always_inline)) {
            const PacketHits hits = hit_packet(tree.packets[leaf], ray, query.reach, is_see_through);
            return any(hits.hit) && query.take(hits, tree.packets[leaf], placement);
        });
}

}  // namespace

template <class Query>
TESSERA_INLINE void RayScene::search(const SceneRay& ray, Query& query) const {
    // With NaN every box would pass, the empty ones too.
    if (!is_finite_point(ray.origin + ray.direction) || !(ray.reach > 0)) return;
    if (search_triangles(merged_, ray, query)) return;
    walk_tree<Query::nearest_first>(instance_nodes_, ray, query.reach, [&](std::uint32_t leaf) {
        const Instance& instance = instances_[leaf];
        const SceneRay local{instance.to_mesh * glm::vec4(ray.origin, 1),
                             instance.to_mesh * glm::vec4(ray.direction, 0), ray.skip};
        return is_finite_point(local.origin + local.direction) &&
               search_triangles(mesh_trees_[instance.tree], local, query, instance.placement,
                                instance.is_see_through);
    });
}

SceneHit RayScene::closest_hit(const SceneRay& ray) const {
    const glm::vec3 size = glm::abs(ray.origin);
    ClosestQuery query{ray.reach, losing_sides_.data(), 1e-5f * std::max({size.x, size.y, size.z}), {}};
    search(ray, query);
    return query.hit;
}

Obstacle RayScene::obstacle(const SceneRay& ray) const {
    ObstacleQuery query{ray.reach};
    search(ray, query);
    return query.found;
}

}  // namespace tessera::detail::inline TESSERA_ISA
