#pragma once

#include <tessera/scene/framing.hpp>

namespace tessera {

/// The scene's camera, fixed where it now stands. Clip planes that were automatic stay so, since the camera
/// or what it sees is going to move.
inline Camera placed_camera(const Scene& scene) {
    return placed_camera(scene, Stage(scene), scene.width, scene.height);
}

}  // namespace tessera
