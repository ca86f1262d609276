#include "view/worker.hpp"

#include <SDL.h>

namespace tessera::view {

void Worker::submit(Job job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    has_jobs_.notify_one();
}

void Worker::post(Reply reply) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(std::move(reply));
    SDL_Event wake{.type = SDL_USEREVENT};
    SDL_PushEvent(&wake);
}

void Worker::deliver_replies() {
    std::deque<Reply> ready;
    {
        const std::scoped_lock lock(mutex_);
        ready.swap(replies_);
    }
    for (const Reply& reply : ready) reply();
}

void Worker::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_jobs_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
        Job job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        post(job());
        // It may hold a whole scene, which takes a while to free.
        job = nullptr;
        lock.lock();
    }
}

}  // namespace tessera::view
