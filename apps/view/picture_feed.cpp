#include "view/picture_feed.hpp"

#include <utility>

#include <tessera/io/image_file.hpp>

namespace tessera::view {

void PictureFeed::receive() {
    worker_.deliver_replies();
    screenshots_.deliver_replies();
    if (std::shared_ptr<Picture> step = photo_.receive()) {
        picture_ = std::move(step);
        picture_asked_ = never;
    }
}

Time PictureFeed::want(const Scene& scene, const PictureRequest& request, Time asked) {
    constexpr std::chrono::milliseconds rest(150);
    const Time now = Clock::now();
    if (request != wanted_) {
        wanted_ = request;
        changed_ = now;
        photo_.cancel();
        needs_photo_ = request.quality == Quality::photo;
        oldest_unanswered_ = std::min(oldest_unanswered_, asked);
    }
    if (drawing_) return never;
    if (wanted_ != drawn_) {
        if (now < started_ + shortest_frame) return started_ + shortest_frame;
        if (wanted_.scene_version != drawn_.scene_version) scene_ = scene;
        Fidelity fidelity = fixed_fidelity.value_or(governor_.choose(wanted_.samples));
        fidelity.drafts = drafts;
        draw(fidelity);
    } else if ((needs_refining_ || needs_photo_) && !drafts) {
        if (now < changed_ + rest) return changed_ + rest;
        if (needs_refining_) {
            draw({});
        } else {
            needs_photo_ = false;
            photo_.start(scene, wanted_);
        }
    }
    return never;
}

void PictureFeed::draw(const Fidelity& fidelity) {
    drawing_ = true;
    started_ = Clock::now();
    drawn_ = wanted_;
    needs_refining_ =
        fidelity.scale < 1 || fidelity.needs_stand_in() || (!fidelity.multisampled && drawn_.samples > 1);
    const Time asked = std::exchange(oldest_unanswered_, never);
    worker_.submit([this, request = drawn_, fidelity, asked]() -> Worker::Reply {
        try {
            return
                [this, asked,
                 picture = std::make_shared<Picture>(renderer_.draw_for_window(scene_, request, fidelity))] {
                    drawing_ = false;
                    picture_ = picture;
                    picture_asked_ = asked;
                    governor_.record(*picture);
                };
        } catch (const std::exception& error) {
            return [this, cause = std::string(error.what())] {
                drawing_ = needs_refining_ = needs_photo_ = false;
                notices_.add(Notice::Kind::error, "cannot draw the scene: " + cause);
            };
        }
    });
}

void PictureFeed::save_screenshot(const Scene& scene, const PictureRequest& request,
                                  const std::filesystem::path& file) {
    if (request.quality == Quality::photo)
        notices_.add(Notice::Kind::news, "Drawing " + file.string() + " in the background");
    screenshots_.submit([this, scene, request, file]() -> Worker::Reply {
        try {
            save_png(PictureRenderer(threads_).draw_for_file(scene, request), file);
            return [this, file] { notices_.add(Notice::Kind::news, "Saved " + file.string()); };
        } catch (const std::exception& error) {
            return [this, cause = std::string(error.what())] { notices_.add(Notice::Kind::error, cause); };
        }
    });
}

}  // namespace tessera::view
