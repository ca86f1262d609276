// After Mikkelsen's "Simulation of Wrinkled Surfaces Revisited" (2008). Vertices that agree in position,
// normal and UV count as one. Around it, triangles that share edges and handedness form a fan, and each fan's
// tangent is the mean of its triangles' tangents, weighted by their angles.
#include "scene/mikktspace.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include <glm/geometric.hpp>

#include "loops.hpp"
#include "scene/lanes/corner_tangents.hpp"

namespace tessera {
namespace {

constexpr std::uint32_t no_index = UINT32_MAX;
constexpr std::size_t vertices_per_task = 4096;

template <class Visit>
void for_each_vertex_block(std::size_t count, const Visit& visit) {
    loops::parallel_for(std::size_t{0}, count, vertices_per_task, [&](std::size_t first) {
        visit(std::uint32_t(first), std::uint32_t(std::min(first + vertices_per_task, count)));
    });
}

/// Equal for vertices that agree. Its high bits are the well-mixed ones.
std::uint64_t hash_of_vertex(const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv) {
    std::uint64_t hash = 0;
    const auto mix = [&](float a, float b) {
        // Adding zero turns -0 into 0.
        const auto word = std::bit_cast<std::uint64_t>(std::array{a + 0.0f, b + 0.0f});
        hash = (std::rotl(hash, 32) ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
    };
    mix(position.x, position.y);
    mix(position.z, normal.x);
    mix(normal.y, normal.z);
    mix(uv.x, uv.y);
    return hash;
}

/// For each vertex, the first with the same position, normal and UV.
std::vector<std::uint32_t> first_equal_vertices(const MeshData& mesh, std::span<const glm::vec2> uvs) {
    // It holds each vertex's hash until that vertex has been looked up.
    std::vector<std::uint32_t> first_equal;
    resize_large(first_equal, mesh.positions.size());
    for_each_vertex_block(first_equal.size(), [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t vertex = begin; vertex < end; ++vertex)
            first_equal[vertex] = std::uint32_t(
                hash_of_vertex(mesh.positions[vertex], mesh.normals[vertex], uvs[vertex]) >> 32);
    });
    // An entry of the table has a vertex's index in its low bits, and some of its hash in the rest. Most
    // vertices that differ are told apart by those bits, without reading them.
    const auto vertex_bits = std::bit_width(first_equal.size());
    const std::uint32_t vertex_mask = (1U << vertex_bits) - 1;
    // Vertices with a NaN equal none, so any number of them could queue for one slot.
    constexpr std::size_t most_probes = 64;
    const std::size_t slots = 2 * first_equal.size();
    std::vector<std::uint32_t> table(slots + most_probes, no_index);
    for (std::uint32_t vertex = 0; vertex < first_equal.size(); ++vertex) {
        const std::uint32_t hash = std::exchange(first_equal[vertex], vertex);
        const std::uint32_t tag = hash << vertex_bits;
        for (std::uint32_t& entry : std::span(table).subspan(hash * slots >> 32, most_probes)) {
            if (entry == no_index) {
                entry = tag | vertex;
                break;
            }
            const std::uint32_t other = entry & vertex_mask;
            if (entry - other == tag && mesh.positions[other] == mesh.positions[vertex] &&
                uvs[other] == uvs[vertex] && mesh.normals[other] == mesh.normals[vertex]) {
                first_equal[vertex] = other;
                break;
            }
        }
    }
    return first_equal;
}

/// The corners around each of the vertices that stand for their equals.
struct CornersByVertex {
    std::vector<std::uint32_t> first_equal;
    /// Those of vertex v are from starts[v] to starts[v + 1].
    std::vector<std::uint32_t> starts;
    /// As places in the mesh's indices, in order.
    std::vector<std::uint32_t> corners;

    CornersByVertex(const MeshData& mesh, std::span<const glm::vec2> uvs)
        : first_equal(first_equal_vertices(mesh, uvs)) {
        // A counting sort. Vertex v is counted in starts[v + 2], so the partial sums put its start in
        // starts[v + 1]. Placing its corners advances that to its end, which is the start of v + 1.
        resize_large(starts, first_equal.size() + 2);
        for (const std::uint32_t vertex : mesh.indices) ++starts[first_equal[vertex] + 2];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        resize_large(corners, mesh.indices.size());
        for (std::uint32_t corner = 0; corner < corners.size(); ++corner)
            corners[starts[first_equal[mesh.indices[corner]] + 1]++] = corner;
    }
};

/// A corner that cannot use the tangent which its vertex has been given.
struct SplitCorner {
    std::uint32_t corner;
    std::uint32_t vertex;
    glm::vec4 tangent;
    /// Whether it can share the copy made for the one before it.
    bool shares_copy = false;
};

/// For a vertex whose triangles give it none.
glm::vec4 any_tangent(const glm::vec3& normal) {
    const glm::vec3 across = std::abs(normal.x) > std::abs(normal.z) ? glm::vec3(-normal.y, normal.x, 0)
                                                                     : glm::vec3(0, -normal.z, normal.y);
    return std::isnormal(glm::dot(across, across)) ? glm::vec4(glm::normalize(across), 1)
                                                   : glm::vec4(1, 0, 0, 1);
}

/// Finds the tangents of a range of vertices, and of their equals.
class FanAverager {
public:
    FanAverager(MeshData& mesh, std::span<const glm::vec2> uvs, const TangentDirection& direction,
                const CornersByVertex& around, std::vector<SplitCorner>& splits)
        : mesh_(mesh), uvs_(uvs), direction_(direction), around_(around), splits_(splits) {}

    void run(std::uint32_t begin, std::uint32_t end) {
        end_ = around_.starts[end];
        for (std::uint32_t vertex = begin; vertex < end; ++vertex) {
            const std::uint32_t first = around_.starts[vertex];
            const std::uint32_t count = around_.starts[vertex + 1] - first;
            if (count == 0) continue;
            const std::size_t earlier_splits = splits_.size();
            if (count <= most_corners_in_fans) {
                average_fans(first, count);
            } else {
                average_by_handedness(first, count);
            }
            if (splits_.size() > earlier_splits + 1) share_copies(std::span(splits_).subspan(earlier_splits));
        }
    }

private:
    /// Finding fans takes time with the square of this. A vertex with more is the pole of a sphere or a cone.
    static constexpr std::uint32_t most_corners_in_fans = 64;

    /// Makes sure that the batch holds `count` entries of CornersByVertex::corners from `first` on, and
    /// returns the row of the first.
    std::size_t rows_for(std::uint32_t first, std::uint32_t count) {
        if (first >= batch_first_ && first + count <= batch_first_ + batch_.count)
            return first - batch_first_;
        batch_first_ = first;
        batch_.count = std::min<std::size_t>(CornerTangents::capacity, end_ - first);
        for (std::size_t row = 0; row < batch_.count; ++row) {
            const std::uint32_t corner = around_.corners[first + row];
            const std::uint32_t place = corner % 3;
            batch_.vertex[row] = std::int32_t(mesh_.indices[corner]);
            batch_.next[row] = std::int32_t(around_.first_equal[mesh_.indices[corner + 1 - 3 * (place / 2)]]);
            batch_.previous[row] =
                std::int32_t(around_.first_equal[mesh_.indices[corner + (place == 0 ? 3 : 0) - 1]]);
        }
        weigh_corner_tangents(mesh_.positions, mesh_.normals, uvs_, direction_, batch_);
        return 0;
    }

    [[nodiscard]] glm::vec3 weighted(std::size_t row) const {
        return {batch_.x[row], batch_.y[row], batch_.z[row]};
    }

    /// True of most vertices: the triangles agree in handedness, and each edge that leaves the vertex in one
    /// comes back in another, so that the edges' hashes cancel.
    [[nodiscard]] bool is_closed_fan(std::size_t top, std::uint32_t count) const {
        constexpr std::uint64_t spread = 0x9e3779b97f4a7c15;
        std::uint64_t open_edges = 0;
        float handedness = 0;
        for (std::size_t row = top; row < top + count; ++row) {
            open_edges ^=
                std::uint64_t(batch_.next[row]) * spread ^ std::uint64_t(batch_.previous[row]) * spread;
            handedness += batch_.handedness[row];
        }
        return open_edges == 0 && std::abs(handedness) == float(count);
    }

    /// `fan` has a bit for each of its corners, counting from the row `top`.
    void average_fan(std::size_t top, std::uint64_t fan, float handedness) {
        glm::vec3 sum(0);
        for (std::uint64_t rest = fan; rest != 0; rest &= rest - 1)
            sum += weighted(top + std::countr_zero(rest));
        if (!std::isnormal(glm::dot(sum, sum))) return;
        const glm::vec4 tangent(glm::normalize(sum), handedness);
        std::int32_t served = -1;
        for (std::uint64_t rest = fan; rest != 0; rest &= rest - 1) {
            const std::size_t row = top + std::countr_zero(rest);
            if (batch_.vertex[row] != served && give(row, tangent)) served = batch_.vertex[row];
        }
    }

    void average_fans(std::uint32_t first, std::uint32_t count) {
        const std::size_t top = rows_for(first, count);
        const float* handedness = &batch_.handedness[top];
        const std::int32_t* next = &batch_.next[top];
        const std::int32_t* previous = &batch_.previous[top];
        // Sets of corners, with a bit for each.
        std::uint64_t left = ~std::uint64_t{0} >> (64 - count), without_area = 0;
        if (is_closed_fan(top, count)) return average_fan(top, left, handedness[0]);
        for (std::uint32_t i = 0; i < count; ++i) without_area |= std::uint64_t{handedness[i] == 0} << i;

        while ((left & ~without_area) != 0) {
            const int seed = std::countr_zero(left & ~without_area);
            std::uint64_t fan = std::uint64_t{1} << seed, alike = without_area;
            for (std::uint32_t i = 0; i < count; ++i)
                alike |= std::uint64_t{handedness[i] == handedness[seed]} << i;
            alike &= left;
            for (std::uint64_t visited = 0; fan != visited && fan != alike;) {
                const int member = std::countr_zero(fan & ~visited);
                visited |= std::uint64_t{1} << member;
                std::uint64_t neighbours = 0;
                for (std::uint32_t i = 0; i < count; ++i) {
                    const int touches = int{next[i] == previous[member]} | int{previous[i] == next[member]};
                    neighbours |= std::uint64_t(touches) << i;
                }
                fan |= neighbours & alike;
            }
            left &= ~fan;
            average_fan(top, fan, handedness[seed]);
        }
    }

    void average_by_handedness(std::uint32_t first, std::uint32_t count) {
        std::array sums{glm::vec3(0), glm::vec3(0)};
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::size_t row = rows_for(first + i, 1);
            sums[batch_.handedness[row] > 0 ? 1 : 0] += weighted(row);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::size_t row = rows_for(first + i, 1);
            const float handedness = batch_.handedness[row];
            const glm::vec3 sum = sums[handedness > 0 ? 1 : 0];
            if (handedness != 0 && std::isnormal(glm::dot(sum, sum)))
                give(row, {glm::normalize(sum), handedness});
        }
    }

    /// A vertex keeps the first tangent that it is given. If it has a different one already, the corner is
    /// listed to be split off, and this returns false.
    bool give(std::size_t row, const glm::vec4& tangent) {
        const auto vertex = std::uint32_t(batch_.vertex[row]);
        glm::vec4& own = mesh_.tangents[vertex];
        if (own.w == 0) {
            own = tangent;
        } else if (own != tangent) {
            splits_.push_back({around_.corners[batch_first_ + row], vertex, tangent});
            return false;
        }
        return true;
    }

    static void share_copies(std::span<SplitCorner> splits) {
        const auto copy_for = [](const SplitCorner& split) {
            return std::tuple(split.vertex, split.tangent.x, split.tangent.y, split.tangent.z,
                              split.tangent.w);
        };
        std::ranges::sort(splits, {}, copy_for);
        for (std::size_t i = 1; i < splits.size(); ++i)
            splits[i].shares_copy = copy_for(splits[i]) == copy_for(splits[i - 1]);
    }

    MeshData& mesh_;
    std::span<const glm::vec2> uvs_;
    TangentDirection direction_;
    const CornersByVertex& around_;
    std::vector<SplitCorner>& splits_;
    CornerTangents batch_{};
    /// Places in CornersByVertex::corners.
    std::uint32_t batch_first_ = 0;
    std::uint32_t end_ = 0;
};

/// Fills in the tangents, and returns the corners that need others, for each block of vertices.
std::vector<std::vector<SplitCorner>> average_tangents(MeshData& mesh, std::vector<glm::vec2>& uvs,
                                                       const TangentDirection& direction) {
    const std::size_t count = mesh.positions.size();
    const CornersByVertex around(mesh, uvs);
    resize_large(mesh.tangents, count, glm::vec4(0));
    std::vector<std::vector<SplitCorner>> splits((count + vertices_per_task - 1) / vertices_per_task);
    const auto resize_inputs = [&](std::size_t size) {
        mesh.positions.resize(size);
        mesh.normals.resize(size);
        uvs.resize(size);
    };
    resize_inputs(count + 1);
    for_each_vertex_block(count, [&](std::uint32_t begin, std::uint32_t end) {
        FanAverager(mesh, uvs, direction, around, splits[begin / vertices_per_task]).run(begin, end);
    });
    resize_inputs(count);
    for_each_vertex_block(count, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t vertex = begin; vertex < end; ++vertex) {
            if (mesh.tangents[vertex].w == 0) mesh.tangents[vertex] = any_tangent(mesh.normals[vertex]);
        }
    });
    return splits;
}

}  // namespace

std::optional<CopiedVertices> generate_tangents(MeshData& mesh, const TangentDirection& direction) {
    std::vector<glm::vec2>& uvs = direction.uv_set == 0 ? mesh.uvs : mesh.second_uvs;
    if (mesh.topology != Topology::triangles || mesh.indices.empty() || mesh.normals.empty() || uvs.empty() ||
        !mesh.tangents.empty() || !std::isfinite(direction.along.x + direction.along.y)) {
        return std::nullopt;
    }
    const std::size_t count = mesh.positions.size();
    const std::vector<std::vector<SplitCorner>> blocks = average_tangents(mesh, uvs, direction);
    std::size_t added = 0;
    for (const std::vector<SplitCorner>& splits : blocks)
        added += std::ranges::count(splits, false, &SplitCorner::shares_copy);
    // Tiles that are mirrored both ways need four vertices for one. With more, the UVs are noise.
    if (added > 3 * count || count + added > max_mesh_elements) {
        release(mesh.tangents);
        return std::nullopt;
    }
    CopiedVertices copied;
    copied.reserve(added);
    for (const std::vector<SplitCorner>& splits : blocks) {
        for (const SplitCorner& split : splits) {
            if (!split.shares_copy) copied.push_back(split.vertex);
            mesh.indices[split.corner] = std::uint32_t(count + copied.size() - 1);
        }
    }
    std::apply([&](auto&... arrays) { (append_copies(arrays, copied), ...); },
               std::tie(mesh.positions, mesh.normals, mesh.tangents, mesh.uvs, mesh.second_uvs, mesh.colors,
                        mesh.srgb_colors));
    for (const std::vector<SplitCorner>& splits : blocks) {
        for (const SplitCorner& split : splits) mesh.tangents[mesh.indices[split.corner]] = split.tangent;
    }
    return copied;
}

}  // namespace tessera
