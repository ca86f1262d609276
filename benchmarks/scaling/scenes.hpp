// Scenes with one quantity to turn up.
#pragma once

#include <tessera/scene/scene.hpp>

namespace tessera::bench {

/// One ring of about that many triangles.
Scene with_triangles(int count);
/// Boxes that together fill the same volume, whatever their number.
Scene with_instances(int count);
/// Point lights that each reach everything.
Scene with_lights(int count);
/// A 16:9 picture of about that many pixels.
Scene with_pixels(int count);

/// `side` x `side` rings of 10,000 triangles, all in view.
Scene field_of_rings(int side);
/// Puts a wall across the whole view.
Scene behind_wall(Scene scene);

}  // namespace tessera::bench
