#pragma once

#include <atomic>

#include "view/notices.hpp"
#include "view/picture.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// Refines a picture of photo quality step by step. It has a thread and a renderer of its own, so a quick
/// picture never waits for it to stop.
class PhotoFeed {
public:
    PhotoFeed(int threads, Notices& notices) : threads_(threads), notices_(notices) {}
    ~PhotoFeed() { cancel(); }

    /// Cancels any earlier photo.
    void start(const Scene& scene, const PictureRequest& request);
    void cancel();
    /// The newest step since the last call; null if there is none.
    [[nodiscard]] std::shared_ptr<Picture> receive();
    [[nodiscard]] bool is_busy() const { return cancelled_ != nullptr; }

private:
    int threads_;
    Notices& notices_;
    /// Of the photo under way; null without one.
    std::shared_ptr<std::atomic<bool>> cancelled_;
    std::shared_ptr<Picture> step_;
    Worker worker_;
};

}  // namespace tessera::view
