// Groups primitives by splitting them at the median again and again, as a k-d tree does.
// It needs no adjacency, so it runs in parallel and works as well for unconnected
// triangles, lines and points.
#include <algorithm>
#include <utility>

#include <glm/geometric.hpp>

#include "geometry/meshlet_building.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

constexpr std::size_t group_size = Meshlet::max_primitives;
/// Below this many primitives, a task costs more than it saves.
constexpr std::size_t primitives_per_task = 64 * group_size;

struct SortedPrimitive {
    glm::vec3 center;
    glm::vec3 normal;
    std::uint32_t index;
};

/// The coordinate that a set of primitives is split on.
struct SplitKey {
    glm::vec3 SortedPrimitive::*vector;
    int axis;
    float spread;
};

SplitKey widest(std::span<const SortedPrimitive> primitives, glm::vec3 SortedPrimitive::*vector) {
    Bounds bounds;
    // A few dozen primitives tell the shape of a large set well enough.
    const std::size_t step = primitives.size() / 48 + 1;
    for (std::size_t i = 0; i < primitives.size(); i += step) bounds.add(primitives[i].*vector);
    const glm::vec3 size = bounds.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    return {vector, axis, size[axis]};
}

/// Small sets that face opposite ways are split by normal, which parts the two sides of a thin wall
/// so that one of them can be culled.
SplitKey choose_split(std::span<const SortedPrimitive> primitives) {
    if (primitives.size() > group_size && primitives.size() <= 4 * group_size) {
        if (const SplitKey key = widest(primitives, &SortedPrimitive::normal); key.spread > 1.7f) return key;
    }
    return widest(primitives, &SortedPrimitive::center);
}

/// Afterwards, each run of group_size primitives is compact.
void sort_into_groups(std::span<SortedPrimitive> primitives) {
    if (primitives.size() <= group_size / 2) return;
    const std::size_t groups = (primitives.size() + group_size - 1) / group_size;
    // A group is split once more, in case it has too many vertices for one meshlet.
    const std::size_t half = groups > 1 ? groups / 2 * group_size : primitives.size() / 2;
    const SplitKey key = choose_split(primitives);
    std::nth_element(primitives.begin(), primitives.begin() + std::ptrdiff_t(half), primitives.end(),
                     [key](const SortedPrimitive& a, const SortedPrimitive& b) {
                         return (&(a.*key.vector).x)[key.axis] < (&(b.*key.vector).x)[key.axis];
                     });
    const auto first = [&] { sort_into_groups(primitives.first(half)); };
    const auto second = [&] { sort_into_groups(primitives.subspan(half)); };
    if (primitives.size() > primitives_per_task) {
        loops::parallel_invoke(first, second);
    } else {
        first();
        second();
    }
}

class PrimitiveReader {
public:
    PrimitiveReader(std::span<const std::uint32_t> indices, Topology topology)
        : indices_(indices), corners_(std::size_t(topology)) {}

    [[nodiscard]] std::size_t count() const { return indices_.size() / corners_; }
    std::array<std::uint32_t, 3> operator[](std::size_t primitive) const {
        const std::uint32_t* first = &indices_[primitive * corners_];
        return {first[0], first[corners_ / 2], first[corners_ - 1]};
    }

private:
    std::span<const std::uint32_t> indices_;
    std::size_t corners_;
};

std::vector<SortedPrimitive> in_spatial_order(std::span<const glm::vec3> positions,
                                              const PrimitiveReader& reader) {
    std::vector<SortedPrimitive> primitives(reader.count());
    loops::parallel_for(std::size_t{0}, primitives.size(), [&](std::size_t i) {
        const std::array<std::uint32_t, 3> corner = reader[i];
        const glm::vec3 a = positions[corner[0]];
        const glm::vec3 b = positions[corner[1]];
        const glm::vec3 c = positions[corner[2]];
        const glm::vec3 center = (a + b + c) * (1.0f / 3);
        const glm::vec3 normal = glm::normalize(glm::cross(b - a, c - a));
        // Sorting needs numbers that compare.
        primitives[i] = {is_finite_point(center) ? center : glm::vec3(0),
                         is_finite_point(normal) ? normal : glm::vec3(0), std::uint32_t(i)};
    });
    sort_into_groups(primitives);
    return primitives;
}

/// Numbers the vertices of one meshlet, through a small hash table.
class LocalVertices {
public:
    int number_of(std::uint32_t vertex) {
        std::size_t slot = vertex * 0x9e3779b1U >> 24;
        while (slots_[slot] != 0 && vertices_[slots_[slot] - 1] != vertex) slot = (slot + 1) % slots_.size();
        if (slots_[slot] == 0) {
            vertices_[count_++] = vertex;
            slots_[slot] = std::uint8_t(count_);
        }
        return slots_[slot] - 1;
    }
    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] const std::uint32_t* data() const { return vertices_.data(); }

private:
    std::array<std::uint8_t, 256> slots_{};
    std::array<std::uint32_t, Meshlet::max_vertices + 3> vertices_{};
    int count_ = 0;
};

/// One task's meshlets, before their place in the layout is known. It has room for the worst case, and is
/// left uninitialised so that only the pages in use take memory.
struct MeshletRun {
    static constexpr std::size_t most_meshlets_in_group = group_size / (Meshlet::max_vertices / 3) + 1;

    std::size_t meshlet_count = 0, vertex_count = 0;
    std::size_t first_meshlet = 0, first_vertex = 0;
    std::array<Meshlet, primitives_per_task / group_size * most_meshlets_in_group> meshlets;
    std::array<std::int32_t, 3 * primitives_per_task> vertices;
};

/// Packs layout.primitives[begin, end) into meshlets, starting a new one with each group.
void pack(const PrimitiveReader& reader, MeshletLayout& layout, std::size_t begin, std::size_t end,
          MeshletRun& run) {
    for (std::size_t next = begin; next < end;) {
        const std::size_t group_end = std::min(end, (next / group_size + 1) * group_size);
        Meshlet meshlet{std::uint32_t(run.vertex_count), std::uint32_t(next)};
        LocalVertices local;
        for (; next < group_end; ++next) {
            const std::array<std::uint32_t, 3> corner = reader[layout.primitives[next]];
            int packed = 0;
            for (int i = 0; i < 3; ++i) packed |= local.number_of(corner[i]) << (8 * i);
            if (local.count() > Meshlet::max_vertices) break;
            layout.corners[next] = packed;
            meshlet.vertex_count = local.count();
            ++meshlet.primitive_count;
        }
        std::copy_n(local.data(), meshlet.vertex_count, &run.vertices[run.vertex_count]);
        run.vertex_count += meshlet.vertex_count;
        run.meshlets[run.meshlet_count++] = meshlet;
    }
}

/// Spare lanes use the padding as indices, so nothing of a larger mesh may stay in it.
void resize_with_padding(std::vector<std::int32_t>& values, std::size_t size) {
    values.resize(size + meshlet_padding);
    std::fill_n(&values[size], meshlet_padding, 0);
}

void join_runs(std::span<MeshletRun> runs, MeshletLayout& layout) {
    std::size_t meshlet_count = 0;
    std::size_t vertex_count = 0;
    for (MeshletRun& run : runs) {
        run.first_meshlet = std::exchange(meshlet_count, meshlet_count + run.meshlet_count);
        run.first_vertex = std::exchange(vertex_count, vertex_count + run.vertex_count);
    }
    layout.meshlets.resize(meshlet_count);
    resize_with_padding(layout.vertices, vertex_count);
    loops::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t index) {
        const MeshletRun& run = runs[index];
        std::copy_n(run.vertices.begin(), run.vertex_count, &layout.vertices[run.first_vertex]);
        for (std::size_t i = 0; i < run.meshlet_count; ++i) {
            Meshlet& meshlet = layout.meshlets[run.first_meshlet + i] = run.meshlets[i];
            meshlet.first_vertex += std::uint32_t(run.first_vertex);
        }
    });
}

}  // namespace

void lay_out_meshlets(MeshletLayout& layout, std::span<const glm::vec3> positions,
                      std::span<const std::uint32_t> indices, Topology topology, MeshUse use) {
    const PrimitiveReader reader(indices, topology);
    const std::size_t count = reader.count();
    const auto sorted =
        use == MeshUse::many_frames ? in_spatial_order(positions, reader) : std::vector<SortedPrimitive>();
    resize_with_padding(layout.primitives, count);
    resize_with_padding(layout.corners, count);

    const std::size_t run_count = (count + primitives_per_task - 1) / primitives_per_task;
    const auto runs = std::make_unique_for_overwrite<MeshletRun[]>(run_count);
    loops::parallel_for(std::size_t{0}, count, primitives_per_task, [&](std::size_t begin) {
        const std::size_t end = std::min(count, begin + primitives_per_task);
        for (std::size_t i = begin; i < end; ++i)
            layout.primitives[i] = std::int32_t(sorted.empty() ? i : sorted[i].index);
        pack(reader, layout, begin, end, runs[begin / primitives_per_task]);
    });
    join_runs({runs.get(), run_count}, layout);
}

}  // namespace tessera
