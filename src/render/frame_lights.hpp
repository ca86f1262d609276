// Turns a scene's lights into the Lighting of a frame, drawing their shadow maps on the way.
#pragma once

#include <vector>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/lighting.hpp>

#include "render/shadow_maps.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Keeps its memory from frame to frame.
class FrameLights {
public:
    /// Sets the lights and the ambient light of `lighting`, which then points into this object until the next
    /// call. Shadow maps hold only what `view` can see. Lights in camera space follow `camera`.
    /// Returns what drawing the maps cost. Give `pixels` only if one pass of that size reads them, through
    /// `run`.
    PassStats prepare(const Scene& scene, const Stage& stage, const View& view, const View& camera,
                      Pipeline& pipeline, Lighting& lighting,
                      std::optional<std::int64_t> pixels = std::nullopt);

    /// Runs a pass that is lit by that Lighting. If shadow maps were postponed, it rehearses the pass first,
    /// to draw only the texels that are read. Adds to `stats`.
    void run(const Pass& pass, Pipeline& pipeline, FrameStats& stats);

    /// Adds the ground's shadows to a pass of that view, after its opaque objects.
    void draw_ground(Pass& pass) const;
    /// Adds the spots' beams, after all objects. Returns the cost of the depth buffer that they need.
    PassStats draw_beams(Pass& pass);

    [[nodiscard]] ShadowMaps& shadow_maps() { return shadow_maps_; }

private:
    /// A light with a beam, and its index in the Lighting.
    struct BeamSource {
        const Light* light;
        std::size_t index;
    };

    void place_ground(const Scene& scene, const Stage& stage);

    std::vector<Light> lights_;
    Lighting* lighting_ = nullptr;
    Bounds scene_bounds_;
    ShadowMaps shadow_maps_;
    /// The box around the shadows that may fall on the ground; empty if there are none.
    Bounds ground_shadows_;
    float ground_opacity_ = 1;
    glm::vec3 background_{0};
    /// The index of the axis that it lies across.
    int ground_up_ = 1;
    std::vector<BeamSource> beams_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
