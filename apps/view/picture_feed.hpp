#pragma once

#include <filesystem>

#include "view/governor.hpp"
#include "view/notices.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// Keeps the newest picture of what is wanted: quick ones while that changes, then one at full quality.
/// Pictures are drawn one at a time on a thread of their own, and changes in between are never queued.
class PictureFeed {
public:
    PictureFeed(int threads, Notices& notices) : notices_(notices), renderer_(threads) {}

    /// Takes in a finished picture, if there is one.
    void receive() { worker_.deliver_replies(); }
    /// `asked` is when the user did what led to this request. Returns when to call again, if nothing happens.
    Time want(const Scene& scene, const PictureRequest& request, Time asked);
    /// Forgets what frames cost, as for a new scene.
    void start_over() { governor_ = {}; }
    void save_screenshot(const Scene& scene, const PictureRequest& request,
                         const std::filesystem::path& file);

    /// Whether the picture is the one wanted, at full quality.
    [[nodiscard]] bool is_settled() const { return !drawing_ && !needs_refining_ && wanted_ == drawn_; }
    /// Null at first.
    [[nodiscard]] const std::shared_ptr<Picture>& picture() const { return picture_; }
    /// When the oldest change that this picture is the first to show was asked for; never, for a refinement.
    [[nodiscard]] Time picture_asked() const { return picture_asked_; }

    /// Replaces the governor's choice while things move.
    std::optional<Quality> fixed_quality;
    /// Frames that no display would show only cost power.
    std::chrono::milliseconds shortest_frame{16};

private:
    void draw(const Quality& quality);

    Notices& notices_;
    Governor governor_;
    PictureRequest wanted_, drawn_;
    /// The render thread's copy, which belongs to that thread while `drawing_`.
    /// Assigning to it reuses its memory.
    Scene scene_;
    bool drawing_ = false, needs_refining_ = false;
    Time changed_, started_;
    Time oldest_unanswered_ = never, picture_asked_ = never;
    std::shared_ptr<Picture> picture_;
    /// Only jobs touch it.
    PictureRenderer renderer_;
    Worker worker_;
};

}  // namespace tessera::view
