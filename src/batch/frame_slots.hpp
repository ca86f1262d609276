// The memory in which frames are drawn side by side.
#pragma once

#include <list>
#include <vector>

#include <tessera/batch/frames.hpp>
#include <tessera/render/renderer.hpp>

namespace tessera {

/// What one frame under way needs, and the next can reuse.
struct FrameSlot {
    Renderer renderer;
    Scene posed;
    Frame frame;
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

}  // namespace tessera
