#include "view/first_view.hpp"

#include <variant>

#include <tessera/scene/framing.hpp>

namespace tessera::view {

FirstView first_view_of(const Scene& scene, const Stage& stage, std::optional<glm::ivec2> picture_size) {
    const Camera given = scene.camera.value_or(Camera());
    const bool is_calibrated = given.distortion || std::holds_alternative<Intrinsics>(given.lens);
    const glm::ivec2 size =
        picture_size && !is_calibrated ? *picture_size : glm::ivec2(scene.width, scene.height);
    // Near and far planes that were chosen for one moment would cut into an animation, so they stay open.
    const Camera placed = placed_camera(scene, stage, size.x, size.y);
    FirstView view{CameraController(placed, stage.to_world(stage.bounds()), size.y)};
    if (!is_calibrated) return view;
    // Placing turns a fisheye's angle into intrinsics, but the file should keep the angle.
    const bool keeps_angle = given.distortion && given.distortion->fisheye && !scene.model_camera;
    view.calibrated = CalibratedLens{keeps_angle ? given.lens : placed.lens, placed.distortion, size};
    return view;
}

}  // namespace tessera::view
