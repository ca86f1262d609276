// Scenes that each lean on one part of a renderer. Unless it says otherwise, each is 1080p with one sample.
#pragma once

#include "suite.hpp"

namespace tessera::bench::stress {

/// All of them, by name.
std::vector<SuiteEntry> entries();

// stress_geometry.cpp
Scene thin_triangles();
Scene subpixel_triangles();
Scene many_instances();
Scene many_draws();
Scene lines();
Scene points();

// stress_pixels.cpp
Scene overdraw();
Scene foliage();
Scene glass();
Scene large_textures();
Scene image_based_light();
Scene thumbnail();
Scene ultra_hd();

// stress_motion.cpp
Scene skinned_crowd();
Workload rebuilt_mesh();

// lanes/own_shader.cpp
Workload own_shader();

}  // namespace tessera::bench::stress
