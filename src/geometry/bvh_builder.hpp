// Top-down construction of a wide bounding volume hierarchy, by the binned surface area heuristic (Wald
// 2007).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <tbb/concurrent_vector.h>

#include <tessera/geometry/bounds.hpp>

#include "geometry/longest_axis.hpp"
#include "loops.hpp"

namespace tessera::detail {

struct BvhItem {
    Bounds bounds;
    std::uint32_t index;
};

/// The box around a triangle, unless a corner is not finite.
inline std::optional<Bounds> finite_bounds(const std::array<glm::vec3, 3>& corners) {
    Bounds bounds;
    for (const glm::vec3& corner : corners) {
        if (!is_finite_point(corner)) return std::nullopt;
        bounds.add(corner);
    }
    return bounds;
}

/// A Node has `sides`, as [low or high side][axis][child], and `children`. Each of those is a leaf of `count`
/// items from `first`, or with a count of 0 the node numbered `first`. A missing child has an empty box.
template <class Node, std::size_t MaxLeafSize>
class BvhBuilder {
public:
    /// Sorts the items into their leaves, and returns the nodes, the root first. From `max_heuristic_depth`
    /// on it splits at the median, so that no input can outgrow a traversal's stack.
    static std::vector<Node> build(std::span<BvhItem> items, int max_heuristic_depth) {
        if (items.empty()) return {};
        BvhBuilder builder(items.data(), max_heuristic_depth);
        builder.add_node(group_of(items), 0);
        return {builder.nodes_.begin(), builder.nodes_.end()};
    }

private:
    static constexpr int width = std::tuple_size_v<decltype(Node::children)>;
    static constexpr std::size_t min_parallel_size = 4096;
    static constexpr int bin_count = 12;

    struct Group {
        std::span<BvhItem> items;
        Bounds bounds;
    };
    using Halves = std::array<Group, 2>;

    /// The items whose centres lie in the first `bins` slices along an axis, and the rest.
    struct Cut {
        int axis = 0;
        float start = 0, scale = 0;
        int bins = 0;
        Halves halves;
        double cost = std::numeric_limits<double>::infinity();

        [[nodiscard]] int bin_of(const BvhItem& item) const {
            return std::min(int((item.bounds.center()[axis] - start) * scale), bin_count - 1);
        }
    };

    BvhBuilder(const BvhItem* first, int max_heuristic_depth)
        : first_(first), max_heuristic_depth_(max_heuristic_depth) {}

    static Group group_of(std::span<BvhItem> items) {
        Group group{items, {}};
        for (const BvhItem& item : items) group.bounds.add(item.bounds);
        return group;
    }

    /// Proportional to the chance that a random ray enters the box.
    static double area_of(const Bounds& bounds) {
        const glm::dvec3 size = glm::dvec3(bounds.max) - glm::dvec3(bounds.min);
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }

    static double cost_of(const Group& group) {
        const std::size_t leaves = (group.items.size() + MaxLeafSize - 1) / MaxLeafSize;
        return area_of(group.bounds) * double(leaves);
    }

    static Halves split_at_median(std::span<BvhItem> items, int axis) {
        const std::size_t half = items.size() / 2;
        std::nth_element(items.begin(), items.begin() + std::ptrdiff_t(half), items.end(),
                         [axis](const BvhItem& a, const BvhItem& b) {
                             return std::pair(a.bounds.center()[axis], a.index) <
                                    std::pair(b.bounds.center()[axis], b.index);
                         });
        return {group_of(items.first(half)), group_of(items.subspan(half))};
    }

    /// Its cost is infinite if the centres do not spread along the axis.
    static Cut best_cut(std::span<BvhItem> items, const Bounds& centers, int axis) {
        Cut best{axis, centers.min[axis], bin_count / centers.size()[axis]};
        if (!(best.scale > 0 && best.scale < std::numeric_limits<float>::infinity())) return best;
        std::array<Bounds, bin_count> bins;
        std::array<std::size_t, bin_count> counts{};
        for (const BvhItem& item : items) {
            const int bin = best.bin_of(item);
            bins[bin].add(item.bounds);
            ++counts[bin];
        }
        std::array<Bounds, bin_count> from_bin = bins;
        for (int bin = bin_count - 2; bin > 0; --bin) from_bin[bin].add(from_bin[bin + 1]);

        // The first and last bins are never empty, so every cut leaves something on both sides.
        Group below;
        for (int cut = 1; cut < bin_count; ++cut) {
            below.bounds.add(bins[cut - 1]);
            below.items = items.first(below.items.size() + counts[cut - 1]);
            const Group above{items.subspan(below.items.size()), from_bin[cut]};
            const double cost = cost_of(below) + cost_of(above);
            if (cost < best.cost) best = {axis, best.start, best.scale, cut, {below, above}, cost};
        }
        return best;
    }

    static Halves split(const Group& group, bool at_median) {
        const std::span<BvhItem> items = group.items;
        Bounds centers;
        for (const BvhItem& item : items) centers.add(item.bounds.center());
        const int longest = longest_axis(centers.size());
        if (at_median || items.size() <= 8) return split_at_median(items, longest);

        Cut cut = best_cut(items, centers, longest);
        // The longest axis does well among small items. Large ones, such as a floor, may need another.
        const bool has_gained = cut.cost < 0.65 * cost_of(group);
        for (int turn = 1; turn < 3 && !has_gained; ++turn) {
            const Cut other = best_cut(items, centers, (longest + turn) % 3);
            if (other.cost < cut.cost) cut = other;
        }
        if (cut.bins == 0) return split_at_median(items, longest);
        std::partition(items.begin(), items.end(),
                       [&](const BvhItem& item) { return cut.bin_of(item) < cut.bins; });
        return cut.halves;
    }

    /// Splits the largest group until there are `width`, or all fit in leaves. Returns how many there are.
    static int split_widely(std::array<Group, width>& groups, bool at_median) {
        const auto urgency = [at_median](const Group& group) {
            if (group.items.size() <= MaxLeafSize) return -1.0;
            return at_median ? double(group.items.size()) : area_of(group.bounds);
        };
        int count = 1;
        for (; count < width; ++count) {
            Group& largest = *std::ranges::max_element(std::span(groups).first(count), {}, urgency);
            if (largest.items.size() <= MaxLeafSize) break;
            const Halves halves = split(largest, at_median);
            largest = halves[0];
            groups[count] = halves[1];
        }
        return count;
    }

    /// Scheduling decides where a node is stored, but not the shape of the tree.
    std::uint32_t add_node(const Group& whole, int depth) {
        const auto node = nodes_.grow_by(1);
        std::array<Group, width> groups{whole};
        const int count = split_widely(groups, depth >= max_heuristic_depth_);
        for (int child = 0; child < width; ++child) {
            for (int axis = 0; axis < 3; ++axis) {
                node->sides[0][axis][child] = groups[child].bounds.min[axis];
                node->sides[1][axis][child] = groups[child].bounds.max[axis];
            }
        }
        const auto add_child = [&](int child) {
            const std::span<BvhItem> items = groups[child].items;
            if (items.size() <= MaxLeafSize) {
                node->children[child] = {std::uint32_t(items.data() - first_), std::uint32_t(items.size())};
            } else {
                node->children[child] = {add_node(groups[child], depth + 1), 0};
            }
        };
        if (whole.items.size() >= min_parallel_size) {
            loops::parallel_for(0, count, add_child);
        } else {
            for (int child = 0; child < count; ++child) add_child(child);
        }
        return std::uint32_t(node - nodes_.begin());
    }

    const BvhItem* first_;
    int max_heuristic_depth_;
    tbb::concurrent_vector<Node> nodes_;
};

}  // namespace tessera::detail
