#include "render/lens/ray_caster.hpp"

#include <algorithm>
#include <tuple>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/geometry/detail/meshlets.hpp>

#include "loops.hpp"
#include "scene/camera_geometry.hpp"

namespace tessera::detail {
namespace {

/// In the camera's space.
using CastCorners = std::array<glm::dvec3, 3>;

/// The rays that a triangle covers: those on the inner side of the three planes through the camera and its
/// edges. Two triangles get exactly opposite planes for the edge that they share, so no ray slips between
/// them.
class TriangleCone {
public:
    /// `volume` is the corners' triple product, which is negative if the camera sees the front.
    TriangleCone(const CastCorners& corners, double volume, const RayCone& around) : around_(around) {
        for (int edge = 0; edge < 3; ++edge) {
            const glm::dvec3 normal = glm::normalize(glm::cross(corners[edge], corners[(edge + 1) % 3]));
            planes_[edge] = volume > 0 ? normal : -normal;
        }
    }

    /// Calls visit(part) for each part that may hold such a ray. For a single ray the test is exact.
    template <class Visit>
    void for_each_part(const ConeFan& fan, Visit visit) const {
        std::array<float, ConeFan::size> room{};
        for (int i = 0; i < ConeFan::size; ++i) {
            const auto height_over = [&](const glm::vec3& plane) {
                return plane.x * fan.x[i] + plane.y * fan.y[i] + plane.z * fan.z[i];
            };
            const float inside =
                std::min(std::min(height_over(planes_[0]), height_over(planes_[1])), height_over(planes_[2]));
            // The planes of a sliver alone would let through cones far beyond its tip.
            const float x = fan.x[i] - around_.axis.x, y = fan.y[i] - around_.axis.y,
                        z = fan.z[i] - around_.axis.z;
            const float reach = fan.radius[i] + around_.radius;
            room[i] = std::min(inside + fan.radius[i], reach * reach - (x * x + y * y + z * z));
        }
        for (int i = 0; i < ConeFan::size; ++i) {
            if (room[i] >= 0) visit(i);
        }
    }

    template <class Visit>
    void for_each_ray(const RayTile& tile, Visit visit) const {
        for_each_part(tile.blocks, [&](int block) {
            for_each_part(tile.cells[block], [&](int part) {
                const int cell = block * ConeFan::size + part;
                for_each_part(tile.rays[cell], [&](int ray) { visit(cell * ConeFan::size + ray); });
            });
        });
    }

private:
    std::array<glm::vec3, 3> planes_{};
    RayCone around_;
};

RayCone cone_around_directions(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    const float radius = std::max(glm::distance(a, b), glm::distance(a, c));
    // A cone of over 90 degrees is not convex, and so need not hold all that lies between the corners.
    return {a, radius < 1.4f ? radius + 1e-6f : 2.1f};
}

/// Rounding can put the plane of a triangle that is seen edge-on anywhere, but its corners bound the
/// distance.
float distance_along(const glm::dvec3& ray, const CastCorners& corners, const glm::dvec3& normal,
                     double volume) {
    const double a = glm::dot(ray, corners[0]), b = glm::dot(ray, corners[1]), c = glm::dot(ray, corners[2]);
    return float(std::clamp(volume / glm::dot(normal, ray), std::min({a, b, c}), std::max({a, b, c})));
}

/// As in a pass, the surface that was submitted first wins a tie.
bool comes_before(const SurfaceHit& a, const SurfaceHit& b) {
    return std::tie(a.distance, a.placement, a.triangle) < std::tie(b.distance, b.placement, b.triangle);
}

/// A ray is clipped as it is in the face that draws its colour.
bool is_between_planes(float distance, const glm::vec3& ray, const RayView& view) {
    if (!view.camera.near && !view.camera.far) return distance > 0;
    const float along_axis = distance * std::abs(ray[view.grid.face_of(ray) % 3]);
    return along_axis > view.camera.near.value_or(0) && along_axis <= view.camera.far.value_or(along_axis);
}

}  // namespace

RayView::RayView(const Stage& seen, const Camera& placed, const RayGrid& rays)
    : stage(seen),
      camera(placed),
      grid(rays),
      stage_to_camera(glm::dmat4(glm::dmat3(1, 0, 0, 0, -1, 0, 0, 0, -1)) *
                      glm::dmat4(view_matrix(placed, seen.origin()))),
      depth_along_rays(placed.distortion.value().depth_along_rays) {}

RayCaster::RayCaster(std::span<const StagedBatch> batches, const RayView& view) : view_(view) {
    std::size_t meshlets = 0;
    for (const StagedBatch& batch : batches) {
        for (const Placement& placement : batch.placements) {
            const glm::dmat4 to_camera = view.stage_to_camera * glm::dmat4(placement.transform);
            copies_.push_back(
                {&batch, &placement, to_camera, cone_around(batch.mesh->bounds(), to_camera), meshlets});
            meshlets += batch.mesh->meshlet_count();
        }
    }
    meshlet_cones_.resize(meshlets);
    loops::parallel_for(std::size_t{0}, copies_.size(), [&](std::size_t index) {
        const Copy& copy = copies_[index];
        const Meshlets& boxes = copy.batch->mesh->meshlets();
        for (std::size_t i = 0; i < copy.batch->mesh->meshlet_count(); ++i) {
            const glm::vec3 center = boxes.centers.point(i), half_size = boxes.half_sizes.point(i);
            meshlet_cones_[copy.first_meshlet + i] =
                cone_around({center - half_size, center + half_size}, copy.to_camera);
        }
    });
}

void RayCaster::cast(const RayTile& tile, TileHits hits) const {
    for (const Copy& copy : copies_) {
        if (!copy.cone.meets(tile.cone)) continue;
        for (std::size_t i = 0; i < copy.batch->mesh->meshlet_count(); ++i) {
            if (meshlet_cones_[copy.first_meshlet + i].meets(tile.cone)) cast_meshlet(copy, i, tile, hits);
        }
    }
}

void RayCaster::cast_meshlet(const Copy& copy, std::size_t index, const RayTile& tile, TileHits hits) const {
    const Mesh& mesh = *copy.batch->mesh;
    const MeshletLayout& layout = *mesh.meshlets().layout;
    const Meshlet& meshlet = layout.meshlets[index];
    std::array<glm::dvec3, Meshlet::max_vertices> points;
    std::array<glm::vec3, Meshlet::max_vertices> directions;
    for (int i = 0; i < meshlet.vertex_count; ++i) {
        points[i] =
            copy.to_camera * glm::dvec4(mesh.positions()[layout.vertices[meshlet.first_vertex + i]], 1);
        directions[i] = glm::normalize(points[i]);
    }
    const bool is_mirrored = glm::determinant(glm::dmat3(copy.to_camera)) < 0;

    for (std::size_t place = meshlet.first_primitive;
         place < meshlet.first_primitive + meshlet.primitive_count; ++place) {
        const auto vertex = [&](int corner) { return (layout.corners[place] >> (8 * corner)) & 0xff; };
        const CastCorners corners{points[vertex(0)], points[vertex(1)], points[vertex(2)]};
        const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double volume = glm::dot(normal, corners[0]);
        const Cull seen_side = (volume < 0) != is_mirrored ? Cull::front : Cull::back;
        if (!std::isnormal(volume) || seen_side == copy.batch->cull) continue;
        const RayCone around =
            cone_around_directions(directions[vertex(0)], directions[vertex(1)], directions[vertex(2)]);
        if (!around.meets(tile.cone)) continue;

        const auto triangle = std::uint32_t(mesh.first_primitive() + layout.primitive_at(place) + 1);
        TriangleCone(corners, volume, around).for_each_ray(tile, [&](int ray) {
            const SurfaceHit hit{distance_along(tile.ray(ray), corners, normal, volume), copy.placement->id,
                                 triangle, &mesh, copy.placement};
            if (comes_before(hit, hits[ray]) && is_between_planes(hit.distance, tile.ray(ray), view_))
                hits[ray] = hit;
        });
    }
}

HitGeometry geometry_of(const SurfaceHit& hit, const glm::vec3& ray, const RayView& view) {
    const Mesh& mesh = *hit.mesh;
    const std::span<const std::uint32_t> indices =
        mesh.indices().subspan(3 * (hit.triangle - 1 - mesh.first_primitive()), 3);
    CastCorners corners;
    for (int i = 0; i < 3; ++i)
        corners[i] = view.stage_to_camera *
                     (glm::dmat4(hit.placement->transform) * glm::dvec4(mesh.positions()[indices[i]], 1));

    // A corner's weight goes with the ray's height over the plane through the camera and the opposite edge.
    glm::dvec3 normal(0);
    glm::dvec2 weighted_uv(0);
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 plane = glm::cross(corners[(i + 1) % 3], corners[(i + 2) % 3]);
        normal += plane;
        if (!mesh.uvs().empty())
            weighted_uv += glm::dvec2(mesh.uvs()[indices[i]]) * glm::dot(plane, glm::dvec3(ray));
    }
    const double total_weight = glm::dot(normal, glm::dvec3(ray));
    return {glm::normalize((total_weight > 0 ? -normal : normal) * glm::dmat3(view.stage_to_camera)),
            total_weight != 0 ? weighted_uv / total_weight : glm::dvec2(0)};
}

}  // namespace tessera::detail
