// Version 0.1 drew a survey model around the origin, so the scene files and camera files made for it give
// recentred coordinates. They carry no mark of that. But the two readings put the model many of its own sizes
// apart, so it is plain which of them a camera or a light was placed for.
#pragma once

#include <span>

#include <tessera/scene/scene.hpp>

namespace tessera {

/// If the scene's camera, lights, probes, other objects or ground were placed for recentred models, moves
/// those models there. The scene then draws as it did, and a saved copy says the move outright.
void migrate_recentred_scene(Scene& scene);

/// If the cameras were placed for the scene's models recentred, moves them to where the models are.
void migrate_recentred_cameras(const Scene& scene, std::span<Camera> cameras);

}  // namespace tessera
