// Packs primitives into meshlets, group by group, in the order given or in that of spatial_order.hpp.
#include <algorithm>
#include <memory>
#include <utility>

#include <tbb/task_arena.h>

#include "geometry/large_arrays.hpp"
#include "geometry/meshlet_building.hpp"
#include "geometry/spatial_order.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

/// A whole number of groups. Below this many primitives, a task costs more than it saves.
constexpr std::size_t primitives_per_run = Meshlet::max_vertices * Meshlet::max_primitives;

/// One task's meshlets, before their place in the layout is known. It has room for the worst case, and is
/// left uninitialised so that only the pages in use take memory.
struct MeshletRun {
    static constexpr std::size_t most_meshlets_in_group =
        Meshlet::max_primitives / (Meshlet::max_vertices / 3) + 1;

    std::size_t meshlet_count = 0, vertex_count = 0;
    std::size_t first_meshlet = 0, first_vertex = 0;
    std::array<Meshlet, primitives_per_run / Meshlet::max_vertices * most_meshlets_in_group> meshlets;
    std::array<std::int32_t, 3 * primitives_per_run + 1> vertices;
};

/// Packs the primitives at [begin, end) of the layout's order into meshlets. A group that has too many
/// vertices for one meshlet overflows into the next.
void pack_run(const PrimitiveReader& reader, MeshletLayout& layout, std::size_t begin, std::size_t end,
              MeshletRun& run) {
    // A direct-mapped cache from a vertex's hash to its latest place in run.vertices. A vertex that another
    // has evicted is simply listed twice.
    constexpr int hash_bits = 12;
    std::array<std::uint16_t, 1 << hash_bits> latest;
    latest.fill(0);
    // In sorted order, groups must not be mixed.
    const std::size_t group_size = layout.primitives.empty() ? primitives_per_run : reader.group_size();
    const std::int32_t* const order = layout.primitives.empty() ? nullptr : layout.primitives.data();
    std::int32_t* const corners = layout.corners.data();
    std::uint32_t count = 0;
    run.meshlet_count = 0;
    for (std::size_t next = begin; next < end;) {
        const std::size_t group_end = next + group_size - (next - begin) % group_size;
        const std::size_t stop = std::min({end, group_end, next + Meshlet::max_primitives});
        const std::size_t first_primitive = next;
        const std::uint32_t first = count;
        for (; next < stop; ++next) {
            const std::array<std::uint32_t, 3> vertices =
                reader.vertices(order != nullptr ? order[next] : next);
            const std::uint32_t before = count;
            std::uint32_t packed = 0;
            for (int i = 0; i < 3; ++i) {
                // Written without a branch, since whether a vertex is new cannot be foreseen.
                std::uint16_t& slot = latest[vertices[i] * 0x9e3779b1U >> (32 - hash_bits)];
                run.vertices[count] = std::int32_t(vertices[i]);
                const bool is_known =
                    int{slot - first < count - first} & int{run.vertices[slot] == std::int32_t(vertices[i])};
                const std::uint32_t place = is_known ? slot : count;
                slot = std::uint16_t(place);
                count += std::uint32_t{!is_known};
                packed |= (place - first) << (8 * i);
            }
            if (count - first > Meshlet::max_vertices) {
                count = before;
                break;
            }
            corners[next] = std::int32_t(packed);
        }
        run.meshlets[run.meshlet_count++] = {first, std::uint32_t(first_primitive), int(count - first),
                                             int(next - first_primitive)};
    }
    run.vertex_count = count;
}

/// Points seldom share a vertex, so none is looked for.
void pack_points(const PrimitiveReader& reader, MeshletLayout& layout, std::size_t begin, std::size_t end,
                 MeshletRun& run) {
    run.meshlet_count = 0;
    run.vertex_count = end - begin;
    for (std::size_t first = begin; first < end; first += Meshlet::max_vertices) {
        const int count = int(std::min<std::size_t>(end - first, Meshlet::max_vertices));
        run.meshlets[run.meshlet_count++] = {std::uint32_t(first - begin), std::uint32_t(first), count,
                                             count};
        for (int i = 0; i < count; ++i) {
            run.vertices[first - begin + i] =
                std::int32_t(reader.vertices(layout.primitive_at(first + i))[0]);
            layout.corners[first + i] = i * 0x010101;  // The same vertex in all three bytes.
        }
    }
}

/// Spare lanes use the padding as indices, so it is zeroed: reused memory may hold those of a larger mesh.
void resize_with_padding(std::vector<std::int32_t>& values, std::size_t size) {
    resize_large(values, size + meshlet_padding);
    std::fill_n(&values[size], meshlet_padding, 0);
}

/// `share_done` of the mesh is packed with these runs, which tells how much room the rest will need.
void append_runs(std::span<MeshletRun> runs, double share_done, MeshletLayout& layout) {
    std::size_t meshlet_count = layout.meshlets.size();
    std::size_t vertex_count = layout.vertices.size();
    for (MeshletRun& run : runs) {
        run.first_meshlet = std::exchange(meshlet_count, meshlet_count + run.meshlet_count);
        run.first_vertex = std::exchange(vertex_count, vertex_count + run.vertex_count);
    }
    const auto grow = [&](auto& values, std::size_t size) {
        const double expected = share_done < 1 ? 1.5 * double(size) / share_done : double(size);
        if (size + meshlet_padding > values.capacity())
            reserve_large(values, std::size_t(expected) + meshlet_padding);
        values.resize(size);
    };
    grow(layout.meshlets, meshlet_count);
    grow(layout.vertices, vertex_count);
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
    const PrimitiveReader reader(positions, indices, topology);
    const std::size_t count = reader.count();
    resize_with_padding(layout.corners, count);
    layout.primitives.clear();
    layout.meshlets.clear();
    layout.vertices.clear();
    layout.copies_positions = use != MeshUse::few_frames;

    std::vector<std::size_t> region_ends{count};
    if (use == MeshUse::many_frames || (use == MeshUse::few_frames && !come_in_compact_groups(reader))) {
        resize_with_padding(layout.primitives, count);
        region_ends = sort_spatially(reader, std::span(layout.primitives).first(count),
                                     std::span(layout.corners).first(count), use);
    }
    std::vector<std::size_t> run_starts{0};
    for (const std::size_t end : region_ends) {
        while (run_starts.back() < end)
            run_starts.push_back(std::min(end, run_starts.back() + primitives_per_run));
    }

    // A few runs for each thread at a time, so that their memory is used again.
    const std::size_t run_count = run_starts.size() - 1;
    const std::size_t at_once =
        std::min(run_count, 32 * std::size_t(tbb::this_task_arena::max_concurrency()));
    const auto memory = std::make_unique_for_overwrite<MeshletRun[]>(at_once);
    for (std::size_t first = 0; first < run_count; first += at_once) {
        const std::span runs(memory.get(), std::min(at_once, run_count - first));
        loops::parallel_for(std::size_t{0}, runs.size(), [&](std::size_t i) {
            (topology == Topology::points ? pack_points : pack_run)(reader, layout, run_starts[first + i],
                                                                    run_starts[first + i + 1], runs[i]);
        });
        append_runs(runs, double(first + runs.size()) / double(run_count), layout);
    }
    layout.vertices.resize(layout.vertices.size() + meshlet_padding);
}

}  // namespace tessera
