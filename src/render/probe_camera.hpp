#pragma once

#include <array>
#include <optional>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/surroundings.hpp>

#include "render/frame_lights.hpp"
#include "render/glass/frame_glass.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Draws what probes see, in memory that it keeps from one to the next.
class ProbeCamera {
public:
    /// Takes the scene without what the probe hides, lit just as the camera with this view sees it.
    void aim(const Probe& probe, const Scene& scene, const Stage& stage, const View& camera);
    /// `surroundings` may be null. Adds to `stats`.
    CubeMap draw(const Probe& probe, const Surroundings* surroundings, Pipeline& pipeline, PassStats& stats);

private:
    Scene scene_;
    std::vector<Light> lights_in_world_;
    Stage stage_;
    FrameLights lights_;
    FrameGlass glass_;
    Lighting lighting_;
    Pass pass_;
    std::array<std::optional<Texture>, 6> images_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
