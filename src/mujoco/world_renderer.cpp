#include "mujoco/world_renderer.hpp"

#include <atomic>

#include <tbb/task_arena.h>

#include <tessera/pipeline/parallel.hpp>

namespace tessera::mujoco {

WorldRenderer::WorldRenderer(ModelSource model, int width, int height)
    : assets_(std::move(model)), width_(width), height_(height) {
    check_image_size(width, height);
}

void WorldRenderer::render(std::span<const World> worlds, Output output, std::span<std::byte> pixels) {
    const std::size_t picture_bytes = bytes_per_pixel(output) * width_ * height_;
    if (pixels.size() != worlds.size() * picture_bytes) throw Error("the pictures do not fit their array");
    for (const World& world : worlds) assets_.prepare(world, output == Output::color);

    const int workers = int(std::min<std::size_t>(worlds.size(), tbb::this_task_arena::max_concurrency()));
    while (std::ssize(view_renderers_) < workers)
        view_renderers_.push_back(make_view_renderer(width_, height_));
    std::atomic<std::size_t> next = 0;
    const auto serve = [&](int worker) {
        for (std::size_t i = 0; (i = next.fetch_add(1)) < worlds.size();)
            view_renderers_[worker]->render(worlds[i], assets_, output, &pixels[i * picture_bytes]);
    };
    if (workers == 1) return serve(0);
    // A thread that waits within one picture must not start on another worker's whole share.
    for_each_in_parallel(0, workers,
                         [&](int worker) { tbb::this_task_arena::isolate([&] { serve(worker); }); });
}

}  // namespace tessera::mujoco
