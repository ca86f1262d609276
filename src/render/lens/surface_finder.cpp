#include "render/lens/surface_finder.hpp"

#include <glm/geometric.hpp>

#include <tessera/scene/framing.hpp>

#include "loops.hpp"

namespace tessera::detail {
namespace {

bool is_solid_triangles(const StagedBatch& batch) {
    return batch.mesh->topology() == Topology::triangles && batch.material->alpha == AlphaMode::opaque &&
           !batch.material->shader;
}

SurfaceHit drawn_surface(const PinholeFace& face, const IdentityImages& images, const glm::vec3& ray) {
    const auto depth_at = [&](glm::ivec2 pixel) { return images.depth.row<float>(pixel.y)[pixel.x]; };
    const glm::vec2 place = face.place_of(ray);
    const glm::ivec2 nearest = glm::clamp(glm::ivec2(place), glm::ivec2(1), face.size - 2);
    if (depth_at(nearest) == 0) return {};

    // On a plane, the reciprocal of depth is linear in the face's pixels. Where the pixels to both sides show
    // that it is, the depth can be carried from the pixel's centre to the ray.
    const float middle = 1 / depth_at(nearest);
    float reciprocal = middle;
    for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(0, 1)}) {
        const float before = 1 / depth_at(nearest - step), after = 1 / depth_at(nearest + step);
        if (std::abs(before + after - 2 * middle) < 1e-4f * middle)
            reciprocal += (after - before) / 2 * glm::dot(place - 0.5f - glm::vec2(nearest), glm::vec2(step));
    }
    return {1 / (reciprocal * (face.from_ray * ray).z), images.ids.row<std::uint32_t>(nearest.y)[nearest.x],
            images.triangles.row<std::uint32_t>(nearest.y)[nearest.x]};
}

}  // namespace

void SurfaceFinder::find(std::span<const StagedBatch> batches, const RayView& view, const TileList& tiles,
                         ImagePasses& passes, const TileVisitor& visit) {
    std::vector<StagedBatch> solid, others;
    for (const StagedBatch& batch : batches) (is_solid_triangles(batch) ? solid : others).push_back(batch);

    const PinholeFaces faces = others.empty() ? PinholeFaces() : plan_faces(view, tiles);
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (!faces[i].is_used()) continue;
        const glm::ivec2 size = faces[i].size;
        drawn_[i].resize(size);
        std::vector<StagedBatch> in_face = others;
        for (StagedBatch& batch : in_face) batch.point_size *= faces[i].point_scale;
        passes.draw_identities(in_face, view_of({.camera = faces[i].camera}, view.stage, size.x, size.y),
                               {0, 0, size.x, size.y}, drawn_[i]);
    }

    const RayCaster caster(solid, view);
    loops::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
        const RayTile& tile = *tiles[index];
        std::vector<SurfaceHit> hits(RayTile::ray_count);
        if (!others.empty()) {
            tile.for_each_pixel([&](glm::ivec2, int at, const glm::vec3& ray) {
                const int face = view.grid.face_of(ray);
                if (ray != glm::vec3(0)) hits[at] = drawn_surface(faces[face], drawn_[face], ray);
            });
        }
        caster.cast(tile, TileHits(hits));
        visit(tile, TileHits(hits));
    });
}

}  // namespace tessera::detail
