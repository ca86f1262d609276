// Everything that renders, loads or builds a mesh or a texture goes through run():
//
//     run([&](Call& call) {
//         const auto pose = [&](std::size_t, Scene&) { call.check(); };
//         render_views(scene, {.poses = count, .pose = pose}, arrays, &renderer_pool());
//     });
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>
#include <thread>

#include <tessera/batch/frames.hpp>

#include "bindings.hpp"

namespace tessera::python {

class Call;

/// Runs `work` with the GIL released. A fork in another thread waits until it is done.
/// The work must not read anything that another Python thread could change: give it copies.
void run(const std::function<void(Call& call)>& work);

/// One run(). Any thread that takes part in the work may use it.
class Call {
public:
    /// Throws after Ctrl+C; run() then raises KeyboardInterrupt. It costs about as much as reading a clock.
    void check();
    /// Runs `callback` with the GIL. If that throws, the work is stopped and run() raises the same exception.
    void with_gil(const std::function<void()>& callback);

private:
    friend void run(const std::function<void(Call&)>& work);

    std::thread::id caller_ = std::this_thread::get_id();
    std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
    std::atomic<bool> stopped_ = false;
    /// The GIL guards it.
    std::exception_ptr cause_;
};

/// The renderers that every call shares. Use it inside run().
RendererPool& renderer_pool();

}  // namespace tessera::python
