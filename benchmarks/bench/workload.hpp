#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include <tessera/render/renderer.hpp>

namespace tessera::bench {

/// A scene, and what a program does with it in each frame.
struct Workload {
    /// Not explicit: most workloads are just a scene.
    Workload(Scene still);

    /// One whole frame, `animate` included.
    FrameStats draw_frame(int frame, const ImageView& image);

    Scene scene;
    /// If given, changes the scene before each frame.
    std::function<void(Scene&, int frame)> animate;
    /// Where materials have a Material::shader:
    /// the same in GLSL, as `vec3 own_color(vec3 position, vec3 normal)`.
    std::string_view own_glsl;
    Renderer renderer;
};

/// The median milliseconds of each job. The jobs take turns, so that a machine whose speed drifts treats them
/// alike. Each should have run once already.
std::vector<double> time_in_turns(std::span<const std::function<void()>> jobs, int turns);

}  // namespace tessera::bench
