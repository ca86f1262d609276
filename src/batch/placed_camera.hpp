#pragma once

#include <tessera/scene/framing.hpp>

namespace tessera {

/// The scene's camera, fixed where it now stands. Clip planes that were automatic stay so, since the camera
/// or what it sees is going to move.
inline Camera placed_camera(const Scene& scene) {
    Camera camera = resolve_camera(scene, scene.width, scene.height);
    camera.near = scene.camera ? scene.camera->near : std::nullopt;
    camera.far = scene.camera ? scene.camera->far : std::nullopt;
    return camera;
}

}  // namespace tessera
