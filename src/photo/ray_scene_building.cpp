#include <algorithm>
#include <map>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>

#include "geometry/bvh_builder.hpp"
#include "photo/ray_scene.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Copies of one mesh are merged into the stage's tree while they add no more triangles than this.
constexpr std::size_t max_copied_triangles = 1 << 14;

/// A mesh as it goes into a tree.
struct TreePart {
    const Mesh* mesh;
    glm::mat4 transform;
    std::int32_t placement;
    bool is_see_through;
    /// Triangles are numbered through all the parts of a tree.
    std::size_t first_number = 0;
};

/// Grown by more than the rounding error of a box test, for rays that start at a like distance from the
/// origin.
Bounds padded(const Bounds& box) {
    const glm::vec3 size = glm::max(glm::abs(box.min), glm::abs(box.max));
    const float margin = 2e-6f * std::max({size.x, size.y, size.z});
    return {box.min - margin, box.max + margin};
}

std::vector<BvhItem> triangle_boxes(std::span<TreePart> parts) {
    std::size_t count = 0;
    for (TreePart& part : parts) {
        part.first_number = count;
        count += part.mesh->primitive_count();
    }
    if (count > std::numeric_limits<std::uint32_t>::max())
        throw Error(ErrorKind::limit, "a photo is past the limit of 2^32 triangles");
    std::vector<BvhItem> items(count);
    loops::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t index) {
        const TreePart& part = parts[index];
        for (std::size_t triangle = 0; triangle < part.mesh->primitive_count(); ++triangle) {
            const std::size_t number = part.first_number + triangle;
            if (const auto bounds = finite_bounds(placed_corners(*part.mesh, triangle, part.transform)))
                items[number] = {padded(*bounds), std::uint32_t(number)};
        }
    });
    std::erase_if(items, [](const BvhItem& item) { return !item.bounds.is_finite(); });
    return items;
}

void fill_packet(RayScene::TrianglePacket& packet, std::span<const BvhItem> items,
                 std::span<const TreePart> parts) {
    for (std::size_t lane = 0; lane < items.size(); ++lane) {
        const std::size_t number = items[lane].index;
        const TreePart& part =
            *std::prev(std::ranges::upper_bound(parts, number, {}, &TreePart::first_number));
        const std::size_t triangle = number - part.first_number;
        const auto [a, b, c] = placed_corners(*part.mesh, triangle, part.transform);
        for (int axis = 0; axis < 3; ++axis) {
            packet.corner[axis][lane] = a[axis];
            packet.first_edge[axis][lane] = b[axis] - a[axis];
            packet.second_edge[axis][lane] = c[axis] - a[axis];
        }
        packet.triangles[lane] = std::int32_t(triangle) | (part.is_see_through ? INT32_MIN : 0);
        packet.placements[lane] = part.placement;
    }
}

RayScene::TriangleTree build_triangle_tree(std::span<TreePart> parts) {
    std::vector<BvhItem> items = triangle_boxes(parts);
    RayScene::TriangleTree tree;
    tree.nodes = BvhBuilder<RayScene::Node, RayScene::width>::build(items, RayScene::max_heuristic_depth);

    std::vector<std::span<const BvhItem>> leaves;
    for (RayScene::Node& node : tree.nodes) {
        for (RayScene::Child& child : node.children) {
            if (child.count == 0) continue;
            leaves.push_back(std::span(items).subspan(child.first, child.count));
            child.first = std::uint32_t(leaves.size() - 1);
        }
    }
    tree.packets.resize(leaves.size());
    loops::parallel_for(std::size_t{0}, leaves.size(),
                        [&](std::size_t leaf) { fill_packet(tree.packets[leaf], leaves[leaf], parts); });
    return tree;
}

/// Modellers give a sheet two sides by laying two faces back to back, and rounding must not decide which of
/// them a ray meets. So the side that is not meant to be seen loses a tie. Both sides of a volume or of a
/// two-sided decal are meant, and must be met before whatever they lie against.
TriangleSide losing_side_of(const TracedBatch& batch, bool is_mirrored) {
    const Cull cull = batch.staged->cull;
    if (batch.staged->needs.transmits == Transmits::volume || (batch.is_see_through && cull == Cull::none))
        return TriangleSide::neither;
    return (cull == Cull::front) != is_mirrored ? TriangleSide::front : TriangleSide::back;
}

}  // namespace

RayScene::RayScene(const TracedBatches& batches) {
    std::map<const Mesh*, std::size_t> copies;
    for (const TracedBatch& batch : batches.all()) copies[&batch.mesh()] += batch.staged->placements.size();

    std::vector<TreePart> merged, shared;
    std::map<const Mesh*, std::uint32_t> tree_of;
    std::vector<Instance> instances;
    std::vector<BvhItem> boxes;
    for (std::int32_t placement = 0; placement < std::int32_t(batches.placement_count()); ++placement) {
        const TracedBatch& batch = batches.batch_of(placement);
        const Mesh& mesh = batch.mesh();
        const glm::mat4& transform = batches.transform_of(placement);
        const glm::mat4 to_mesh = glm::inverse(glm::dmat4(transform));
        const Bounds box = padded(mesh.bounds().transformed(transform));
        // A transform that flattens its mesh has no inverse.
        const bool can_share = is_finite_point(to_mesh * glm::vec4(1)) && box.is_finite();
        if (!can_share || (copies[&mesh] - 1) * mesh.primitive_count() <= max_copied_triangles) {
            merged.push_back({&mesh, transform, placement, batch.is_see_through});
            losing_sides_.push_back(losing_side_of(batch, glm::determinant(glm::dmat3(transform)) < 0));
            continue;
        }
        losing_sides_.push_back(losing_side_of(batch, false));
        const auto [tree, is_new] = tree_of.try_emplace(&mesh, std::uint32_t(shared.size()));
        if (is_new) shared.push_back({&mesh, glm::mat4(1), 0, false});
        boxes.push_back({box, std::uint32_t(instances.size())});
        instances.push_back({to_mesh, tree->second, placement, batch.is_see_through});
    }

    merged_ = build_triangle_tree(merged);
    mesh_trees_.resize(shared.size());
    loops::parallel_for(std::size_t{0}, shared.size(), [&](std::size_t index) {
        mesh_trees_[index] = build_triangle_tree(std::span(shared).subspan(index, 1));
    });
    instance_nodes_ = BvhBuilder<Node, 1>::build(boxes, max_heuristic_depth);
    for (const BvhItem& box : boxes) instances_.push_back(instances[box.index]);
}

}  // namespace tessera::detail::inline TESSERA_ISA
