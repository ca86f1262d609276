// Orders primitives as a k-d tree does, by cutting a set into equal shares along its longest axis again and
// again. It needs no adjacency, so it runs in parallel and works as well for loose triangles, lines and
// points. One counting sort makes several cuts at once. A heavy mesh is first dealt into regions that fit the
// cache.
#include "geometry/spatial_order.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>

#include <glm/geometric.hpp>

#include "geometry/longest_axis.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

/// Zero if it is not finite, since sorting needs numbers that compare.
glm::vec3 center_of(const PrimitiveReader& reader, std::size_t primitive) {
    const auto [a, b, c] = reader.points(primitive);
    const glm::vec3 center = (a + b + c) * (1.0f / 3);
    return std::isfinite(center.x + center.y + center.z) ? center : glm::vec3(0);
}

glm::vec3 normal_of(const PrimitiveReader& reader, std::size_t primitive) {
    const auto [a, b, c] = reader.points(primitive);
    const glm::vec3 normal = glm::normalize(glm::cross(b - a, c - a));
    return is_finite_point(normal) ? normal : glm::vec3(0);
}

/// The box around point_at(i) for about `samples` values of i below `count`, which tell a set's shape well
/// enough.
template <class PointAt>
Bounds sampled_bounds(std::size_t count, std::size_t samples, const PointAt& point_at) {
    Bounds bounds;
    // The step is odd, so that on a regular grid it does not keep landing in one column.
    for (std::size_t i = 0; i < count; i += count / samples | 1) bounds.add(point_at(i));
    return bounds;
}

/// Which of `count` equal steps `value` falls in; the first or last if it lies beyond them.
std::uint32_t step_of(float value, float low, float steps_per_unit, std::size_t count) {
    const float step = (value - low) * steps_per_unit;
    return std::uint32_t(int(std::min(step > 0 ? step : 0, float(count - 1))));
}

struct SortedPrimitive {
    glm::vec3 center;
    std::int32_t index;
};

Bounds box_around(std::span<const SortedPrimitive> set) {
    return sampled_bounds(set.size(), 48, [&](std::size_t i) { return set[i].center; });
}

/// Cuts one region into groups.
class GroupSorter {
public:
    /// With `only_halves`, every cut is in two. That takes twice as long, and makes boxes a quarter smaller
    /// where the surface is irregular.
    GroupSorter(const PrimitiveReader& reader, bool only_halves)
        : reader_(reader), group_size_(reader.group_size()), only_halves_(only_halves) {}

    /// Puts the indices of `set` into `order`. It scrambles `set` and `spare`. All three have one length.
    void sort(std::span<SortedPrimitive> set, std::span<SortedPrimitive> spare, std::int32_t* order,
              bool may_be_wall) const {
        const std::size_t groups = (set.size() + group_size_ - 1) / group_size_;
        if (groups <= 1) {
            // A group with too many vertices overflows into a second meshlet. Halving it keeps both compact.
            if (only_halves_ && set.size() > group_size_ / 2) {
                const int axis = longest_axis(box_around(set).size());
                std::ranges::nth_element(
                    set, set.begin() + std::ssize(set) / 2, {},
                    [axis](const SortedPrimitive& primitive) { return (&primitive.center.x)[axis]; });
            }
            std::ranges::transform(set, order, &SortedPrimitive::index);
            return;
        }
        const std::size_t shares = cut(set, spare, groups, may_be_wall);
        const auto sort_share = [&](std::size_t share) {
            const std::size_t begin = share_start(share, shares, groups);
            const std::size_t size = std::min(share_start(share + 1, shares, groups), set.size()) - begin;
            sort(spare.subspan(begin, size), set.subspan(begin, size), order + begin, may_be_wall);
        };
        if (set.size() > primitives_per_task) return loops::parallel_for(std::size_t{0}, shares, sort_share);
        for (std::size_t share = 0; share < shares; ++share) sort_share(share);
    }

private:
    /// Below this many primitives, a task costs more than it saves.
    static constexpr std::size_t primitives_per_task = 16384;
    static constexpr std::size_t most_shares = 16;
    /// Sets of up to this many groups may be cut by their normals.
    static constexpr std::size_t wall_groups = 4;

    [[nodiscard]] std::size_t share_start(std::size_t share, std::size_t shares, std::size_t groups) const {
        return groups * share / shares * group_size_;
    }

    /// Moves the set to `sorted`, in shares of whole groups, and returns their number.
    /// Clears `may_be_wall` if the set faces so much one way that its shares need not be asked.
    [[nodiscard]] std::size_t cut(std::span<SortedPrimitive> set, std::span<SortedPrimitive> sorted,
                                  std::size_t groups, bool& may_be_wall) const {
        std::size_t allowed_shares = only_halves_ ? 2 : std::min(groups, most_shares);
        // Small sets that face opposite ways are cut by normal, which parts the two sides of a thin wall so
        // that one of them can be culled.
        if (may_be_wall && groups <= wall_groups * most_shares) {
            const auto normal = [&](const SortedPrimitive& primitive) {
                return normal_of(reader_, primitive.index);
            };
            const glm::vec3 spread =
                sampled_bounds(set.size(), 24, [&](std::size_t i) { return normal(set[i]); }).size();
            const int axis = longest_axis(spread);
            may_be_wall = spread[axis] > 1;
            if (spread[axis] > 1.7f && groups <= wall_groups) {
                std::array<SortedPrimitive, wall_groups * Meshlet::max_primitives> keyed;
                for (std::size_t i = 0; i < set.size(); ++i) keyed[i] = {normal(set[i]), std::int32_t(i)};
                sort_by_axis(std::span(keyed).first(set.size()), sorted, {glm::vec3(-1), glm::vec3(1)}, axis,
                             2, groups);
                for (SortedPrimitive& primitive : sorted) primitive = set[primitive.index];
                return 2;
            }
            if (spread[axis] > 1.7f)
                allowed_shares = std::min(allowed_shares, (groups + wall_groups - 1) / wall_groups);
        }
        const Bounds box = box_around(set);
        const std::size_t shares = count_shares(box.size(), groups, allowed_shares);
        sort_by_axis(set, sorted, box, longest_axis(box.size()), shares, groups);
        return shares;
    }

    /// How many shares one cut makes: as many as leave none thinner than a group would be wide, whether the
    /// set fills a sheet or its whole box.
    static std::size_t count_shares(glm::vec3 size, std::size_t groups, std::size_t most) {
        std::sort(&size.x, &size.x + 3, std::greater());
        const float sheet = float(groups) * (size[0] / size[1]);
        const float solid = sheet * (size[0] / size[2]);
        std::size_t shares = 2;
        for (float next = 2.5f; shares < most && next * next <= sheet && next * next * next <= solid;
             next += 1)
            ++shares;
        return shares;
    }

    /// A counting sort by steps along the axis. Only the steps that a cut falls in are then put in order.
    void sort_by_axis(std::span<const SortedPrimitive> set, std::span<SortedPrimitive> sorted,
                      const Bounds& box, int axis, std::size_t shares, std::size_t groups) const {
        constexpr std::size_t most_steps = 1024;
        const std::size_t steps = std::min(set.size() / 2, most_steps);
        const auto key = [axis](const SortedPrimitive& primitive) { return (&primitive.center.x)[axis]; };
        const auto step = [&, low = box.min[axis],
                           scale = float(steps) / box.size()[axis]](const SortedPrimitive& primitive) {
            return step_of(key(primitive), low, scale, steps);
        };
        std::array<std::uint32_t, most_steps> counts;
        const std::span ends = std::span(counts).first(steps);
        std::ranges::fill(ends, 0);
        for (const SortedPrimitive& primitive : set) ++ends[step(primitive)];
        std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
        for (const SortedPrimitive& primitive : set) sorted[ends[step(primitive)]++] = primitive;

        for (std::size_t share = 1, settled = 0; share < shares; ++share) {
            const std::size_t at = share_start(share, shares, groups);
            const std::size_t own = step(sorted[at]);
            const std::size_t begin =
                std::max<std::size_t>(std::exchange(settled, at), own == 0 ? 0 : ends[own - 1]);
            std::ranges::nth_element(&sorted[begin], &sorted[at], sorted.data() + ends[own], {}, key);
        }
    }

    const PrimitiveReader& reader_;
    std::size_t group_size_;
    bool only_halves_;
};

/// Numbers the cells of a grid of cubes in Morton's order, in which each aligned power of two is a box.
class CellGrid {
public:
    static constexpr std::size_t side = 32;
    static constexpr std::size_t cell_count = side * side * side;

    explicit CellGrid(const Bounds& box)
        : low_(box.min), scale_(float(side) / box.size()[longest_axis(box.size())]) {
        for (std::uint32_t step = 0; step < side; ++step) {
            for (int bit = 0; step >> bit != 0; ++bit) spread_bits_[step] |= (step >> bit & 1) << (3 * bit);
        }
    }

    [[nodiscard]] std::uint32_t cell_of(const glm::vec3& point) const {
        const auto bits = [&](int axis) {
            return spread_bits_[step_of(point[axis], low_[axis], scale_, side)] << axis;
        };
        return bits(0) | bits(1) | bits(2);
    }

private:
    glm::vec3 low_;
    float scale_;
    std::array<std::uint32_t, side> spread_bits_{};
};

/// Halves a box of cells until each part is small enough to be a region. `starts` has one more entry than it
/// has cells.
void list_regions(std::span<const std::uint32_t> starts, std::vector<std::size_t>& ends) {
    constexpr std::size_t region_primitives = 16384;
    const std::size_t cells = starts.size() - 1;
    if (starts.back() - starts.front() > region_primitives && cells > 1) {
        list_regions(starts.first(cells / 2 + 1), ends);
        list_regions(starts.last(cells / 2 + 1), ends);
    } else if (starts.back() != starts.front()) {
        ends.push_back(starts.back());
    }
}

/// A counting sort of the primitives by cell. Within a cell they keep their order, which keeps reading them
/// quick.
std::vector<std::size_t> deal_into_regions(const PrimitiveReader& reader, std::span<std::int32_t> order,
                                           std::span<std::int32_t> cells) {
    constexpr std::size_t tasks = 16;
    const CellGrid grid(
        sampled_bounds(order.size(), 4096, [&](std::size_t i) { return center_of(reader, i); }));
    std::vector<std::array<std::uint32_t, CellGrid::cell_count>> next(tasks);
    const auto each_primitive = [&](const auto& visit) {
        loops::parallel_for(std::size_t{0}, tasks, [&](std::size_t task) {
            const std::size_t end = order.size() * (task + 1) / tasks;
            for (std::size_t i = order.size() * task / tasks; i < end; ++i) visit(next[task], i);
        });
    };
    each_primitive([&](auto& counts, std::size_t i) {
        cells[i] = std::int32_t(grid.cell_of(reader.points(i)[0]));
        ++counts[cells[i]];
    });
    std::vector<std::uint32_t> starts{0};
    for (std::size_t cell = 0; cell < CellGrid::cell_count; ++cell) {
        std::uint32_t start = starts.back();
        // Each task's count of the cell becomes the place at which it starts to write.
        for (auto& counts : next) start += std::exchange(counts[cell], start);
        starts.push_back(start);
    }
    each_primitive([&](auto& places, std::size_t i) { order[places[cells[i]]++] = std::int32_t(i); });
    std::vector<std::size_t> ends;
    list_regions(starts, ends);
    return ends;
}

}  // namespace

bool come_in_compact_groups(const PrimitiveReader& reader) {
    constexpr std::size_t samples = 64;
    const std::size_t size = reader.group_size();
    const std::size_t groups = reader.count() / size;
    Bounds whole;
    float widths = 0;
    std::size_t count = 0;
    for (std::size_t group = 0; group < groups; group += groups / samples | 1, ++count) {
        const Bounds box =
            sampled_bounds(size, 16, [&](std::size_t i) { return center_of(reader, group * size + i); });
        whole.add(box);
        widths += glm::length(box.size());
    }
    return count == 0 || widths <= float(count) * glm::length(whole.size()) / 10;
}

std::vector<std::size_t> sort_spatially(const PrimitiveReader& reader, std::span<std::int32_t> order,
                                        std::span<std::int32_t> scratch, MeshUse use) {
    constexpr std::size_t most_in_one_region = 1 << 18;
    const bool only_halves = use == MeshUse::many_frames && order.size() <= most_in_one_region;
    std::vector<std::size_t> ends{order.size()};
    if (order.size() > most_in_one_region) {
        ends = deal_into_regions(reader, order, scratch);
    } else {
        std::iota(order.begin(), order.end(), 0);
    }
    loops::parallel_for(std::size_t{0}, ends.size(), [&](std::size_t region) {
        const std::size_t begin = region == 0 ? 0 : ends[region - 1];
        const std::size_t size = ends[region] - begin;
        const auto memory = std::make_unique_for_overwrite<SortedPrimitive[]>(2 * size);
        for (std::size_t i = 0; i < size; ++i)
            memory[i] = {center_of(reader, order[begin + i]), order[begin + i]};
        GroupSorter(reader, only_halves)
            .sort({memory.get(), size}, {memory.get() + size, size}, order.data() + begin,
                  reader.are_triangles());
    });
    return ends;
}

}  // namespace tessera
