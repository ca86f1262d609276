#pragma once

#include <filesystem>

#include "view/governor.hpp"
#include "view/photo_feed.hpp"

namespace tessera::view {

/// Keeps the newest picture of what is wanted: quick ones while that changes, then one at full quality, and
/// then the steps of a photo if the scene asks for that. Pictures are drawn one at a time on a thread of
/// their own, and changes in between are never queued.
class PictureFeed {
public:
    PictureFeed(int threads, Notices& notices)
        : threads_(threads), notices_(notices), photo_(threads, notices), renderer_(threads) {}

    /// Takes in a finished picture, if there is one.
    void receive();
    /// `asked` is when the user did what led to this request. Returns when to call again, if nothing happens.
    Time want(const Scene& scene, const PictureRequest& request, Time asked);
    /// Forgets what frames cost, as for a new scene.
    void start_over() { governor_ = {}; }
    void save_screenshot(const Scene& scene, const PictureRequest& request,
                         const std::filesystem::path& file);

    /// Whether the picture is the one wanted, at full quality.
    [[nodiscard]] bool is_settled() const {
        return !drawing_ && !needs_refining_ && !needs_photo_ && !photo_.is_busy() && wanted_ == drawn_;
    }
    /// Null at first.
    [[nodiscard]] const std::shared_ptr<Picture>& picture() const { return picture_; }
    /// When the oldest change that this picture is the first to show was asked for; never, for a refinement.
    [[nodiscard]] Time picture_asked() const { return picture_asked_; }

    /// While there are any, quick pictures use them and the full one waits.
    std::shared_ptr<const DraftTextures> drafts;
    /// Replaces the governor's choice while things move.
    std::optional<Fidelity> fixed_fidelity;
    /// Frames that no display would show only cost power.
    std::chrono::milliseconds shortest_frame{16};

private:
    void draw(const Fidelity& fidelity);

    int threads_;
    Notices& notices_;
    Governor governor_;
    PictureRequest wanted_, drawn_;
    /// The render thread's copy, which belongs to that thread while `drawing_`.
    /// Assigning to it reuses its memory.
    Scene scene_;
    bool drawing_ = false, needs_refining_ = false, needs_photo_ = false;
    Time changed_, started_;
    Time oldest_unanswered_ = never, picture_asked_ = never;
    std::shared_ptr<Picture> picture_;
    PhotoFeed photo_;
    /// Only jobs touch it.
    PictureRenderer renderer_;
    Worker worker_;
    /// Apart, since a photo can take long.
    Worker screenshots_;
};

}  // namespace tessera::view
