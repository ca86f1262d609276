#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <tessera/batch/frames.hpp>
#include <tessera/io/frame_list.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Seconds. The end is left out, so that the frames of a looping clip loop too.
struct TimeRange {
    double start = 0;
    double end = 0;
};

/// Views that are spread evenly over a sphere, or over the band of it between two elevations.
struct SphereViews {
    std::size_t count = 0;
    /// Degrees above the horizon.
    float lowest = -90;
    float highest = 90;
};

/// They have the lens of the scene's camera, and all look at its target from one distance: its own if it has
/// a position, else one at which the subject fits from every side. Throws Error for elevations that are not
/// valid.
[[nodiscard]] std::vector<Camera> cameras_on_sphere(const Scene& scene, const SphereViews& views);

/// What changes from frame to frame. Parts that are used together must have the same number of frames.
struct Sequence {
    /// Frames in one orbit about the vertical through the camera's target, anticlockwise from above.
    std::size_t turntable = 0;
    /// Frames spread evenly over `times`.
    std::size_t animation = 0;
    /// By default, from 0 to the end of the longest clip that the objects play.
    std::optional<TimeRange> times;
    /// One frame for each. Automatic lights then stand still, so that the views agree.
    std::vector<Camera> cameras;
    /// Empty, or for each camera a picture size that replaces the scene's.
    std::vector<std::optional<glm::ivec2>> sizes;
    /// In place of `cameras`: those of cameras_on_sphere.
    SphereViews sphere;
    /// Any other changes. They come last, and so may adjust the cameras of the parts above.
    FrameList frames;

    /// 1 if nothing changes. Throws Error if the parts disagree.
    [[nodiscard]] std::size_t frame_count() const;
};

/// The set-up that plays the sequence on this scene; empty if nothing changes. An automatic camera is placed
/// once, where it sees the whole motion. Throws Error if there is no animation to play.
[[nodiscard]] FrameSetup play(const Sequence& sequence, const Scene& scene);

/// The times that the sequence's frames are spread over, if it animates the scene.
[[nodiscard]] std::optional<TimeRange> times_played(const Sequence& sequence, const Scene& scene);

/// Sets the time of the scene and of all its objects.
void set_time(Scene& scene, float seconds);

}  // namespace tessera
#pragma GCC visibility pop
