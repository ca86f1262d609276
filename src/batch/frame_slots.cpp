#include "batch/frame_slots.hpp"

#include <algorithm>
#include <mutex>

#include "batch/side_by_side.hpp"

namespace tessera {

struct RendererPool::Idle {
    std::mutex mutex;
    std::list<FrameSlot> slots;
};

RendererPool::RendererPool() : idle_(std::make_unique<Idle>()) {}

RendererPool::~RendererPool() = default;

void RendererPool::clear() {
    const std::scoped_lock lock(idle_->mutex);
    idle_->slots.clear();
}

FrameSlot& FrameSlots::operator[](int index) {
    std::list<FrameSlot>& slot = slots_[index];
    if (slot.empty() && pool_ != nullptr) {
        RendererPool::Idle& idle = *pool_->idle_;
        const std::scoped_lock lock(idle.mutex);
        if (!idle.slots.empty()) slot.splice(slot.end(), idle.slots, idle.slots.begin());
    }
    return slot.empty() ? slot.emplace_back() : slot.front();
}

FrameSlots::~FrameSlots() {
    if (pool_ == nullptr) return;
    for (std::list<FrameSlot>& slot : slots_) {
        if (slot.empty()) continue;
        slot.front().posed.objects.clear();  // They would keep their models alive.
        const std::scoped_lock lock(pool_->idle_->mutex);
        pool_->idle_->slots.splice(pool_->idle_->slots.begin(), slot);
    }
}

int frames_at_once_for(const Scene& scene) {
    // Eight frames at 1080p. Two are always allowed, so that encoding overlaps.
    constexpr std::int64_t max_pixels_under_way = std::int64_t{1} << 24;
    const std::int64_t pixels = std::max<std::int64_t>(std::int64_t{scene.width} * scene.height, 1);
    const std::int64_t affordable = std::max<std::int64_t>(max_pixels_under_way / pixels, 2);
    return int(std::min<std::int64_t>(affordable, thread_count()));
}

bool frames_fill_the_threads(const Scene& scene, std::size_t frames, int at_once) {
    constexpr std::int64_t most_pixels = std::int64_t{512} * 512;
    // With this many each, the threads that finish first wait for only a small share of the time.
    constexpr std::size_t frames_per_thread = 8;
    return std::int64_t{scene.width} * scene.height <= most_pixels && at_once >= thread_count() &&
           frames >= frames_per_thread * at_once;
}

}  // namespace tessera
