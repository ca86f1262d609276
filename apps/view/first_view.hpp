#pragma once

#include <optional>

#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::view {

/// A lens with intrinsics or distortion. The window shows a plain perspective in its place, since picking and
/// the handles need straight lines.
struct CalibratedLens {
    Lens lens;
    std::optional<Distortion> distortion;
    /// Of the picture that it was calibrated for.
    glm::ivec2 size{1};
};

/// How the camera starts out when a file is opened.
struct FirstView {
    CameraController camera{{glm::vec3(0, 0, 1), glm::vec3(0)}, {}, 1};
    std::optional<CalibratedLens> calibrated{};
};

/// Without a `picture_size`, or with a calibrated lens, it is for the scene's own size. Throws Error.
[[nodiscard]] FirstView first_view_of(const Scene& scene, const Stage& stage,
                                      std::optional<glm::ivec2> picture_size);

}  // namespace tessera::view
