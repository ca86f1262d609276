// Finds a subject's outermost vertices without reading most of the others. The samples give a first answer;
// then a placement, a meshlet or a vertex is looked into only if it could improve on the answer so far.
#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include <tessera/geometry/detail/meshlets.hpp>

#include "loops.hpp"
#include "scene/far_away.hpp"
#include "scene/subject.hpp"

namespace tessera {
namespace {

/// One number for each direction. The loops over them are simple enough for the compiler to vectorize.
using Reaches = std::array<float, reach_directions>;

/// For each direction, the farthest point so far, in the stage's space, and how far it reaches.
struct Outermost {
    Reaches reach{};
    std::array<glm::dvec3, reach_directions> points{};

    void offer(std::size_t direction, float its_reach, const glm::dvec3& point) {
        if (!(its_reach > reach[direction])) return;
        reach[direction] = its_reach;
        points[direction] = point;
    }

    void offer(const Reaches& its_reach, const glm::dvec3& point) {
        for (std::size_t i = 0; i < reach_directions; ++i) offer(i, its_reach[i], point);
    }
};

/// The directions as planes in some space: a point's reach is x * p.x + y * p.y + z * p.z + offset.
struct ReachPlanes {
    Reaches x{}, y{}, z{}, offset{};

    [[nodiscard]] Reaches of_point(const glm::vec3& p) const {
        Reaches reach;
        for (std::size_t i = 0; i < reach_directions; ++i)
            reach[i] = x[i] * p.x + y[i] * p.y + z[i] * p.z + offset[i];
        return reach;
    }

    [[nodiscard]] Reaches of_box(const glm::vec3& center, const glm::vec3& half_size) const {
        Reaches reach = of_point(center);
        for (std::size_t i = 0; i < reach_directions; ++i)
            reach[i] +=
                std::abs(x[i]) * half_size.x + std::abs(y[i]) * half_size.y + std::abs(z[i]) * half_size.z;
        return reach;
    }

    /// The same planes, for points that have yet to go through the transform.
    [[nodiscard]] ReachPlanes before(const glm::mat4& transform) const {
        const ReachPlanes linear{x, y, z};
        return {linear.of_point(transform[0]), linear.of_point(transform[1]), linear.of_point(transform[2]),
                of_point(transform[3])};
    }
};

/// Calls search(first, end, best) for runs of `count` items, in parallel. Every run starts from the same
/// answer, and runs have a fixed length, so what each one skips does not depend on the threads.
template <class Search>
void search_in_runs(std::size_t count, Outermost& best, Search search) {
    constexpr std::size_t run = 2048;
    if (count <= run) return search(0, count, best);
    std::vector<Outermost> found((count + run - 1) / run, best);
    loops::parallel_for(std::size_t{0}, found.size(),
                        [&](std::size_t i) { search(i * run, std::min((i + 1) * run, count), found[i]); });
    for (const Outermost& each : found) {
        for (std::size_t i = 0; i < reach_directions; ++i) best.offer(i, each.reach[i], each.points[i]);
    }
}

class ReachSearch {
public:
    ReachSearch(const Subject& subject, const ReachPlanes& planes) : subject_(subject), planes_(planes) {
        firsts_.push_back(0);
        for (const StagedBatch* batch : subject.batches())
            firsts_.push_back(firsts_.back() + batch->placements.size());
        // The vertices of a face that is square to a direction, or a row of copies, all reach equally far but
        // for rounding. A tolerance of less than a pixel saves looking into each of them.
        const double share = firsts_.back() > 10'000 ? 5e-4 : 1e-6;
        tolerance_ = float(share * largest_coordinate(subject.rough_bounds().size()));
    }

    [[nodiscard]] Outermost run() const {
        Outermost best;
        best.reach.fill(-Bounds::infinity);
        for (const SampledPrimitive& sample : subject_.samples()) {
            for (const glm::dvec3& corner : sample.corners) {
                if (const Reaches reach = planes_.of_point(corner); improves(reach, best))
                    best.offer(reach, corner);
            }
        }
        search_in_runs(firsts_.back(), best, [&](std::size_t first, std::size_t end, Outermost& run_best) {
            auto batch = std::size_t(std::ranges::upper_bound(firsts_, first) - firsts_.begin()) - 1;
            for (std::size_t i = first; i < end; ++i) {
                if (i == firsts_[batch + 1]) ++batch;
                const StagedBatch& drawn = *subject_.batches()[batch];
                search_placement(drawn, drawn.placements[i - firsts_[batch]].transform, run_best);
            }
        });
        return best;
    }

private:
    [[nodiscard]] bool improves(const Reaches& reach, const Outermost& best) const {
        int count = 0;
        for (std::size_t i = 0; i < reach_directions; ++i)
            count += int(reach[i] > best.reach[i] + tolerance_);
        return count > 0;
    }

    void search_placement(const StagedBatch& batch, const glm::mat4& transform, Outermost& best) const {
        const Bounds box = batch.mesh->bounds().transformed(transform);
        if (!improves(planes_.of_box(box.center(), box.size() / 2.0f), best)) return;
        const ReachPlanes planes = planes_.before(transform);
        const Meshlets& meshlets = batch.mesh->meshlets();
        search_in_runs(
            batch.mesh->meshlet_count(), best, [&](std::size_t first, std::size_t end, Outermost& run_best) {
                for (std::size_t i = first; i < end; ++i) {
                    if (improves(planes.of_box(meshlets.centers.point(i), meshlets.half_sizes.point(i)),
                                 run_best))
                        search_meshlet(batch, transform, planes, meshlets.layout->meshlets[i], run_best);
                }
            });
    }

    void search_meshlet(const StagedBatch& batch, const glm::mat4& transform, const ReachPlanes& planes,
                        const Meshlet& meshlet, Outermost& best) const {
        const Meshlets& meshlets = batch.mesh->meshlets();
        const auto corners =
            std::span(meshlets.layout->corners).subspan(meshlet.first_primitive, meshlet.primitive_count);
        const auto counts = [&](int vertex) {
            for (std::size_t i = 0; i < corners.size(); ++i) {
                const auto [a, b, c] = MeshletLayout::unpack(corners[i]);
                const bool uses_it = a == vertex || b == vertex || c == vertex;
                if (uses_it && subject_.primitive(batch, transform,
                                                  meshlets.layout->primitive_at(meshlet.first_primitive + i)))
                    return true;
            }
            return false;
        };
        for (int vertex = 0; vertex < meshlet.vertex_count; ++vertex) {
            const std::int32_t in_mesh = meshlets.layout->vertices[meshlet.first_vertex + vertex];
            const glm::vec3& position = batch.mesh->positions()[in_mesh];
            const Reaches reach = planes.of_point(position);
            if (improves(reach, best) && counts(vertex))
                best.offer(reach, glm::dmat4(transform) * glm::dvec4(position, 1));
        }
    }

    const Subject& subject_;
    ReachPlanes planes_;
    /// How many placements come before each batch, and in all.
    std::vector<std::size_t> firsts_;
    float tolerance_ = 0;
};

}  // namespace

std::array<glm::dvec3, reach_directions> outermost_vertices(const Subject& subject,
                                                            const Directions& directions) {
    ReachPlanes planes;
    for (std::size_t i = 0; i < reach_directions; ++i) {
        planes.x[i] = directions[i].x;
        planes.y[i] = directions[i].y;
        planes.z[i] = directions[i].z;
    }
    auto points = ReachSearch(subject, planes).run().points;
    for (glm::dvec3& point : points) point += subject.stage().origin();
    return points;
}

WorldBounds bounds_of(const Subject& subject) {
    if (subject.samples().empty()) return {};
    Directions axes{};
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis][axis] = -1;
        axes[3 + axis][axis] = 1;
    }
    const auto points = outermost_vertices(subject, axes);
    return {{points[0].x, points[1].y, points[2].z}, {points[3].x, points[4].y, points[5].z}};
}

}  // namespace tessera
