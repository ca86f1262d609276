#include "view/photo_feed.hpp"

#include <utility>

#include <tessera/error.hpp>

namespace tessera::view {

void PhotoFeed::start(const Scene& scene, const PictureRequest& request) {
    cancel();
    cancelled_ = std::make_shared<std::atomic<bool>>();
    worker_.submit([this, scene, request, cancelled = cancelled_]() -> Worker::Reply {
        const auto stop_if_cancelled = [&](float /*done*/) {
            if (*cancelled) throw Error("cancelled");
        };
        const auto show = [&](Picture step) {
            worker_.post([this, cancelled, picture = std::make_shared<Picture>(std::move(step))] {
                if (!*cancelled) step_ = picture;
            });
        };
        std::string failure;
        try {
            stop_if_cancelled(0);
            PictureRenderer(threads_).draw_photo(scene, request, stop_if_cancelled, show);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        return [this, cancelled, failure] {
            if (*cancelled) return;
            cancelled_.reset();
            if (!failure.empty()) notices_.add(Notice::Kind::error, "cannot draw the photo: " + failure);
        };
    });
}

void PhotoFeed::cancel() {
    if (cancelled_) *std::exchange(cancelled_, nullptr) = true;
}

std::shared_ptr<Picture> PhotoFeed::receive() {
    worker_.deliver_replies();
    return std::exchange(step_, nullptr);
}

}  // namespace tessera::view
