// Turns a scene's environment and probes into the Surroundings of a frame, drawing the probes on the way.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/surroundings.hpp>

#include "render/material_draws.hpp"
#include "render/probe_camera.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class FrameSurroundings {
public:
    /// `view` is the camera's, which lights in camera space follow. Returns what drawing probes cost.
    PassStats prepare(const Scene& scene, const Stage& stage, const View& view, Pipeline& pipeline);

    /// Null if there is nothing to reflect. It lasts until the next call to prepare.
    [[nodiscard]] const Surroundings* surroundings() const {
        return surroundings_.distant.map != nullptr || !surroundings_.probes.empty() ? &surroundings_
                                                                                     : nullptr;
    }
    /// One for each of the scene's probes.
    [[nodiscard]] const std::vector<std::shared_ptr<const CubeMap>>& probe_maps() const {
        return probe_maps_;
    }

    [[nodiscard]] Sky sky() const { return sky_blur_ ? Sky{&surroundings_.distant, *sky_blur_} : Sky{}; }

private:
    void place_environment(const Environment& environment, UpAxis up, const Stage& stage);

    Surroundings surroundings_;
    std::optional<float> sky_blur_;
    /// The default environment, made when first needed. It is the same for every scene.
    std::optional<CubeMap> studio_;
    std::vector<std::shared_ptr<const CubeMap>> probe_maps_;
    std::unique_ptr<ProbeCamera> probe_camera_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
