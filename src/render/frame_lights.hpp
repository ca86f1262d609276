// Turns a scene's lights into the Lighting of a frame, drawing their shadow maps on the way.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/lighting.hpp>

namespace tessera::detail {

/// Keeps its memory from frame to frame, but never a result.
class FrameLights {
public:
    /// Sets the lights and the ambient colour of `lighting`, which then points into this object until the
    /// next call. Shadow maps hold only what `view` can see. Returns what drawing them cost.
    PassStats prepare(const Scene& scene, const Stage& stage, const View& view, Pipeline& pipeline,
                      Lighting& lighting);

private:
    ShadowMap draw_shadow_map(const Light& light, const Stage& stage, Pipeline& pipeline, std::size_t index);

    std::vector<Light> lights_;
    std::deque<Texture> shadow_maps_;
    std::vector<glm::dvec3> receivers_;
    std::optional<Pass> pass_;
    PassStats stats_;
};

}  // namespace tessera::detail
