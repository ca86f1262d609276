#include "render/lens/surface_finder.hpp"

#include <tessera/scene/framing.hpp>

#include "loops.hpp"

namespace tessera::detail {
namespace {

bool is_solid_triangles(const StagedBatch& batch) {
    return batch.mesh->topology() == Topology::triangles && batch.material->alpha == AlphaMode::opaque &&
           !batch.material->shader;
}

SurfaceHit drawn_surface(const PinholeFace& face, const IdentityImages& images, const glm::vec3& ray) {
    const glm::vec2 place = face.place_of(ray);
    const glm::ivec2 square = face.square_at(place);
    const glm::vec2 share = place - 0.5f - glm::vec2(square);
    const auto identity_at = [&](glm::ivec2 pixel) {
        return glm::uvec2(images.ids.row<std::uint32_t>(pixel.y)[pixel.x], images.triangles.row<std::uint32_t>(pixel.y)[pixel.x]);
    };
    const glm::ivec2 nearest = square + glm::ivec2(glm::greaterThan(share, glm::vec2(0.5f)));
    float depth = images.depth.row<float>(nearest.y)[nearest.x];
    if (depth == 0) return {};

    // Across one triangle, the reciprocal of depth is linear in the face's pixels.
    bool is_one_triangle = true;
    std::array<float, 4> reciprocals{};
    for (int i = 0; i < 4; ++i) {
        const glm::ivec2 pixel = square + glm::ivec2(i % 2, i / 2);
        reciprocals[i] = 1 / images.depth.row<float>(pixel.y)[pixel.x];
        // Another part of the same model may have a triangle of this number too, but seldom at this depth.
        is_one_triangle &= identity_at(pixel) == identity_at(nearest) && std::abs(reciprocals[i] * depth - 1) < 0.02f;
    }
    if (is_one_triangle) {
        depth = 1 / glm::mix(glm::mix(reciprocals[0], reciprocals[1], share.x),
                             glm::mix(reciprocals[2], reciprocals[3], share.x), share.y);
    }
    return {depth / (face.from_ray * ray).z, identity_at(nearest).x, identity_at(nearest).y};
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
        passes.draw_identities(others, view_of({.camera = faces[i].camera}, view.stage, size.x, size.y),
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
