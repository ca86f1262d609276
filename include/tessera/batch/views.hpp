// Many cameras, many poses or both, drawn straight into the caller's arrays:
//
//     std::vector<Rgba8> color(64 * cameras.size() * scene.height * scene.width);
//     render_views(scene, {.cameras = cameras, .poses = 64, .pose = set_joints}, {.color = color});
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include <tessera/batch/frames.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Each pose of a scene, seen from each camera.
struct Views {
    /// If there are none, each pose is seen once, from the scene's camera as `pose` left it.
    std::span<const Camera> cameras;
    std::size_t poses = 1;
    /// Turns a fresh copy of the scene into one pose. Several threads may call it at once.
    FrameSetup pose;
    /// Receives 0 as each view starts, and then a photo's progress. Several threads may call it at once.
    /// To cancel, throw: the exception comes out of render_views.
    std::function<void(std::size_t view, float done)> on_progress{};
};

/// Each array is empty, or holds [pose][camera][row][column] at the scene's size, top row first.
/// Outputs (renderer.hpp) says what the values mean.
struct ViewArrays {
    /// sRGB, like `albedo`.
    std::span<Rgba8> color;
    std::span<float> depth;
    std::span<glm::vec4> normals;
    std::span<glm::vec4> uvs;
    std::span<Rgba8> albedo;
    std::span<std::uint32_t> ids;
    std::span<std::uint32_t> triangles;
    /// In place of `albedo`.
    std::span<glm::vec4> linear_albedo{};
};

/// Draws the views side by side in the caller's TBB arena. A pose is worked out once for all its cameras, and
/// each picture is the one that Renderer::render gives. To reuse memory from call to call, pass a pool.
/// Throws Error if an array has another length than the views need.
void render_views(const Scene& scene, const Views& views, const ViewArrays& arrays,
                  RendererPool* pool = nullptr);

}  // namespace tessera
#pragma GCC visibility pop
