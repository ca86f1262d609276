// A room or a diorama is open on some side, and is a blank box from the others. Its walls are its largest
// triangles. Rays from a grid of points between them tell from where one sees in, however the walls are
// wound, and whether or not they have thickness.
#include "scene/rooms.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/geometry/detail/meshlets.hpp>

#include "scene/far_away.hpp"

namespace tessera {
namespace {

/// A triangle is part of a wall, floor or ceiling if it has this share of the subject's size squared.
constexpr double least_wall_area = 0.01;
/// These bound the search, so that it adds nothing that matters to a frame.
constexpr std::size_t most_walls = 256;
constexpr std::size_t most_placements_searched = 4096;
constexpr int most_meshlets_searched = 256;

/// Three-quarter views, then each side from nearly straight on, then from high above.
constexpr std::array<ViewAngles, 8> views_into_rooms{
    {{-35, 24}, {145, 24}, {-145, 24}, {12, 8}, {102, 8}, {-78, 8}, {192, 8}, {35, 65}}};

class WallSearch {
public:
    WallSearch(const Subject& subject, double size)
        : subject_(subject), least_area_(least_wall_area * size * size) {
        std::size_t searched = 0;
        for (const StagedBatch* batch : subject.batches()) {
            searched += batch->placements.size();
            if (searched > most_placements_searched) break;
            if (batch->mesh->topology() != Topology::triangles) continue;
            for (const Placement& placement : batch->placements)
                search_placement(*batch, placement.transform);
        }
    }

    [[nodiscard]] std::span<const SampledPrimitive> walls() const { return walls_; }

private:
    [[nodiscard]] bool may_hold_wall(const glm::dvec3& box_size) const {
        return glm::dot(box_size, box_size) >= 4 * least_area_;
    }

    void search_placement(const StagedBatch& batch, const glm::mat4& transform) {
        if (!may_hold_wall(batch.mesh->bounds().transformed(transform).size())) return;
        const glm::dmat3 linear(transform);
        const double scale =
            std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
        const Meshlets& meshlets = batch.mesh->meshlets();
        for (std::size_t i = 0; i < batch.mesh->meshlet_count() && meshlets_left_ > 0; ++i) {
            if (!may_hold_wall(glm::dvec3(meshlets.half_sizes.point(i)) * (2 * scale))) continue;
            --meshlets_left_;
            const Meshlet& meshlet = meshlets.layout->meshlets[i];
            for (int k = 0; k < meshlet.primitive_count; ++k)
                try_triangle(batch, transform, scale,
                             meshlets.layout->primitive_at(meshlet.first_primitive + k));
        }
    }

    void try_triangle(const StagedBatch& batch, const glm::mat4& transform, double scale, std::size_t index) {
        const auto corner = [&](std::size_t i) {
            return glm::dvec3(batch.mesh->positions()[batch.mesh->indices()[3 * index + i]]);
        };
        const double area = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        if (!(area * scale * scale >= least_area_) || walls_.size() == most_walls) return;
        const std::optional<SampledPrimitive> placed = subject_.primitive(batch, transform, index);
        if (placed && glm::length(placed->normal) / 2 >= least_area_) walls_.push_back(*placed);
    }

    const Subject& subject_;
    double least_area_;
    int meshlets_left_ = most_meshlets_searched;
    std::vector<SampledPrimitive> walls_;
};

/// The box around the upright walls, if two of them stand at an angle as a room's do.
std::optional<WorldBounds> space_between(std::span<const SampledPrimitive> walls, const glm::dvec3& up) {
    WorldBounds space;
    std::optional<glm::dvec3> first_normal;
    bool has_corner = false;
    for (const SampledPrimitive& wall : walls) {
        const glm::dvec3 normal = glm::normalize(wall.normal);
        if (std::abs(glm::dot(normal, up)) > 0.2) continue;
        if (!first_normal) first_normal = normal;
        has_corner |= std::abs(glm::dot(normal, *first_normal)) < 0.7;
        for (const glm::dvec3& corner : wall.corners) space.add(corner);
    }
    return has_corner ? std::optional(space) : std::nullopt;
}

/// The share of a space that no wall hides from a distant camera in this direction.
double share_in_sight(const WorldBounds& space, std::span<const SampledPrimitive> walls,
                      const glm::dvec3& direction) {
    constexpr int across = 4, count = across * across * across;
    std::vector<glm::dvec3> points;
    points.reserve(count);
    for (int i = 0; i < count; ++i) {
        const glm::ivec3 cell(i % across, i / across % across, i / (across * across));
        points.push_back(space.min + space.size() * (glm::dvec3(cell) + 0.5) / double(across));
    }
    for (const SampledPrimitive& wall : walls) {
        const double facing = glm::dot(wall.normal, direction);
        if (facing == 0 || (facing < 0 && wall.batch->cull != Cull::none)) continue;
        // It gives the two barycentric coordinates at which a point's ray meets the wall, and the distance.
        const glm::dvec3& apex = wall.corners[0];
        const glm::dmat3 to_hit =
            glm::inverse(glm::dmat3(wall.corners[1] - apex, wall.corners[2] - apex, -direction));
        std::erase_if(points, [&](const glm::dvec3& point) {
            const glm::dvec3 hit = to_hit * (point - apex);
            return hit.x >= 0 && hit.y >= 0 && hit.x + hit.y <= 1 && hit.z > 0;
        });
    }
    return double(points.size()) / count;
}

}  // namespace

std::optional<ViewAngles> view_into_room(const Subject& subject, const glm::dmat3& level,
                                         const ViewAngles& usual) {
    const double size = largest_coordinate(subject.rough_bounds().size());
    if (subject.samples().empty() || !(size > 0)) return std::nullopt;
    const WallSearch search(subject, size);
    const std::optional<WorldBounds> space = space_between(search.walls(), level[1]);
    if (!space) return std::nullopt;
    // A shallow box, or one that is a small part of the subject, does not choose the view.
    const glm::dvec3 extent = space->size();
    if (std::min({extent.x, extent.y, extent.z}) < size / 8 || largest_coordinate(extent) < size / 2)
        return std::nullopt;

    const auto in_sight = [&](const ViewAngles& angles) {
        return share_in_sight(*space, search.walls(), level * axes_at(angles)[2]);
    };
    const double usual_share = in_sight(usual);
    if (usual_share > 0.5) return std::nullopt;
    std::optional<ViewAngles> best;
    // Leaving the usual view takes a large gain, and leaving an earlier view of the list a clear one.
    double to_beat = usual_share + 0.3;
    for (const ViewAngles& angles : views_into_rooms) {
        const double share = in_sight(angles);
        if (share <= to_beat) continue;
        best = angles;
        to_beat = share + 0.15;
    }
    return best;
}

}  // namespace tessera
