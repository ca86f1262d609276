// The one nearest surface at each pixel centre of a distorted picture.
#pragma once

#include <functional>

#include "render/lens/image_passes.hpp"

namespace tessera::detail {

/// Solid triangles are met exactly. Cut-outs, lines, points and users' own shaders need the pipeline, so they
/// are drawn into pinhole faces, where each ray takes the nearest pixel.
class SurfaceFinder {
public:
    using TileVisitor = std::function<void(const RayTile& tile, TileHits hits)>;

    /// Calls `visit` once for each tile, from several threads at once.
    void find(std::span<const StagedBatch> batches, const RayView& view, const TileList& tiles,
              ImagePasses& passes, const TileVisitor& visit);

private:
    std::array<IdentityImages, 6> drawn_;
};

}  // namespace tessera::detail
