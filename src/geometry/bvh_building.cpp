// Top-down construction by the binned surface area heuristic (Wald 2007).
#include <algorithm>
#include <span>

#include <tbb/concurrent_vector.h>

#include <tessera/geometry/bvh.hpp>

#include "loops.hpp"

namespace tessera {

class Bvh::Builder {
public:
    explicit Builder(const Mesh& mesh) : mesh_(mesh) {
        items_.reserve(mesh.primitive_count());
        for (std::uint32_t index = 0; index < mesh.primitive_count(); ++index) {
            Bounds bounds;
            bool finite = true;
            for (const glm::vec3& corner : triangle(index).corners) {
                finite = finite && is_finite_point(corner);
                bounds.add(corner);
            }
            if (finite) items_.push_back({bounds, index});
        }
    }

    void build_into(Bvh& bvh) {
        if (items_.empty()) return;
        add_node(group_of(items_), 0);
        bvh.nodes_.assign(nodes_.begin(), nodes_.end());
        bvh.triangles_.resize(items_.size());
        loops::parallel_for(std::size_t{0}, items_.size(),
                            [&](std::size_t i) { bvh.triangles_[i] = triangle(items_[i].index); });
    }

private:
    static constexpr std::size_t max_leaf_size = 4;
    static constexpr std::size_t min_parallel_size = 4096;
    static constexpr int bin_count = 12;

    struct Item {
        Bounds bounds;
        std::uint32_t index;
    };
    struct Group {
        std::span<Item> items;
        Bounds bounds;
    };
    using Halves = std::array<Group, 2>;

    [[nodiscard]] Triangle triangle(std::uint32_t index) const {
        const auto corners = mesh_.indices().subspan(std::size_t{index} * 3, 3);
        const auto positions = mesh_.positions();
        return {{positions[corners[0]], positions[corners[1]], positions[corners[2]]}, index};
    }

    static Group group_of(std::span<Item> items) {
        Group group{items, {}};
        for (const Item& item : items) group.bounds.add(item.bounds);
        return group;
    }

    /// Proportional to the work that a random ray would do in a leaf of these triangles.
    static double cost(const Bounds& bounds, std::size_t count) {
        if (count == 0) return 0;
        const glm::dvec3 size = glm::dvec3(bounds.max) - glm::dvec3(bounds.min);
        return (size.x * size.y + size.y * size.z + size.z * size.x) * double(count);
    }

    static Halves split_at_median(std::span<Item> items, int axis) {
        const std::size_t half = items.size() / 2;
        std::nth_element(items.begin(), items.begin() + std::ptrdiff_t(half), items.end(),
                         [axis](const Item& a, const Item& b) {
                             return std::pair(a.bounds.center()[axis], a.index) <
                                    std::pair(b.bounds.center()[axis], b.index);
                         });
        return {group_of(items.first(half)), group_of(items.subspan(half))};
    }

    static Halves split(std::span<Item> items, int depth) {
        Bounds centers;
        for (const Item& item : items) centers.add(item.bounds.center());
        const glm::vec3 size = centers.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const float scale = bin_count / size[axis];
        const bool can_bin = scale > 0 && scale < std::numeric_limits<float>::infinity();
        if (!can_bin || depth >= max_heuristic_depth || items.size() <= 2 * max_leaf_size) {
            return split_at_median(items, axis);
        }

        const auto bin_of = [&](const Item& item) {
            return std::min(int((item.bounds.center()[axis] - centers.min[axis]) * scale), bin_count - 1);
        };
        std::array<Bounds, bin_count> bins;
        std::array<std::size_t, bin_count> counts{};
        for (const Item& item : items) {
            const int bin = bin_of(item);
            bins[bin].add(item.bounds);
            ++counts[bin];
        }
        std::array<Bounds, bin_count> from_bin = bins;
        for (int bin = bin_count - 2; bin > 0; --bin) from_bin[bin].add(from_bin[bin + 1]);

        // The first and last bins are never empty, so every cut leaves something on both sides.
        Halves best;
        int best_cut = 0;
        double best_cost = std::numeric_limits<double>::infinity();
        Group below;
        for (int cut = 1; cut < bin_count; ++cut) {
            below.bounds.add(bins[cut - 1]);
            below.items = items.first(below.items.size() + counts[cut - 1]);
            const Group above{items.subspan(below.items.size()), from_bin[cut]};
            const double total =
                cost(below.bounds, below.items.size()) + cost(above.bounds, above.items.size());
            if (total >= best_cost) continue;
            best = {below, above};
            best_cut = cut;
            best_cost = total;
        }
        std::partition(items.begin(), items.end(), [&](const Item& item) { return bin_of(item) < best_cut; });
        return best;
    }

    /// Splits the group with the most triangles until there are `width`. Returns how many there are.
    static int split_widely(std::array<Group, width>& groups, int depth) {
        int count = 1;
        for (; count < width; ++count) {
            Group& largest = *std::max_element(
                groups.begin(), groups.begin() + count,
                [](const Group& a, const Group& b) { return a.items.size() < b.items.size(); });
            if (largest.items.size() <= max_leaf_size) break;
            const Halves halves = split(largest.items, depth);
            largest = halves[0];
            groups[count] = halves[1];
        }
        return count;
    }

    /// Scheduling decides where a node is stored, but not the shape of the tree.
    std::uint32_t add_node(const Group& whole, int depth) {
        const auto node = nodes_.grow_by(1);
        std::array<Group, width> groups{whole};
        const int count = split_widely(groups, depth);
        for (int child = 0; child < width; ++child) {
            for (int axis = 0; axis < 3; ++axis) {
                node->sides[0][axis][child] = groups[child].bounds.min[axis];
                node->sides[1][axis][child] = groups[child].bounds.max[axis];
            }
        }
        const auto add_child = [&](int child) {
            const std::span<Item> items = groups[child].items;
            node->children[child] =
                items.size() <= max_leaf_size
                    ? Child{std::uint32_t(items.data() - items_.data()), std::uint32_t(items.size())}
                    : Child{add_node(groups[child], depth + 1), 0};
        };
        if (whole.items.size() >= min_parallel_size) {
            loops::parallel_for(0, count, add_child);
        } else {
            for (int child = 0; child < count; ++child) add_child(child);
        }
        return std::uint32_t(node - nodes_.begin());
    }

    const Mesh& mesh_;
    std::vector<Item> items_;
    tbb::concurrent_vector<Node> nodes_;
};

Bvh::Bvh(const Mesh& mesh) {
    if (mesh.topology() == Topology::triangles) Builder(mesh).build_into(*this);
}

}  // namespace tessera
