// The memory in which frames are drawn side by side.
#pragma once

#include <list>
#include <vector>

#include <tbb/task_arena.h>

#include <tessera/batch/frames.hpp>
#include <tessera/render/renderer.hpp>

namespace tessera {

/// What one frame under way needs, and the next can reuse.
struct FrameSlot {
    Renderer renderer;
    Annotator annotator;
    Scene posed;
    Frame frame;
    tbb::task_arena one_thread{1};

    template <class Draw>
    void run(bool on_one_thread, const Draw& draw) {
        on_one_thread ? one_thread.execute(draw) : draw();
    }
};

/// The slots of one call. Each is made when first used, or borrowed from the pool if there is one.
class FrameSlots {
public:
    FrameSlots(RendererPool* pool, int count) : pool_(pool), slots_(count) {}
    FrameSlots(const FrameSlots&) = delete;
    FrameSlots& operator=(const FrameSlots&) = delete;
    ~FrameSlots();

    /// Different threads may use different slots at once.
    FrameSlot& operator[](int index);

private:
    RendererPool* pool_;
    /// Each has one slot or none. Lists move to and from the pool without allocating.
    std::vector<std::list<FrameSlot>> slots_;
};

/// One for each thread, or fewer if the frames are large.
int frames_at_once_for(const Scene& scene);

/// Whether each frame should have one thread to itself. To share a small frame, the pipeline cuts it into
/// tiny tiles, and sets many triangles up again for each. That is wasted if whole frames fill the threads.
bool frames_fill_the_threads(const Scene& scene, std::size_t frames, int at_once);

}  // namespace tessera
