#pragma once

#include <array>

#include "scene/camera_geometry.hpp"
#include "scene/subject.hpp"

namespace tessera {

/// The scene's camera or its model's, with its lens fitted to the picture and its `up` settled.
/// Its position and target may still be missing. Throws Error, naming the value, if it is not valid.
Camera chosen_camera(const Scene& scene, const Stage& stage, int width, int height);

/// A flat subject is seen from its face, and a one-sided one from that side; any other from the front right.
ViewAngles best_angles(const Subject& subject, const glm::dmat3& level);

/// Places a camera that has no position so that all it is shown just fits the picture, and is centred in it.
class AutomaticView {
public:
    /// `first` decides the direction, unless the camera does. `pivot` is a point of the world near the
    /// subject.
    AutomaticView(const Camera& camera, const PictureEdges& edges, const Subject& first,
                  const glm::dvec3& pivot);

    /// The subject must show when the camera has orbited so far about the vertical through the pivot.
    void include(const Subject& subject, float orbit_degrees = 0);

    /// With a position and a target.
    [[nodiscard]] Camera camera() const;

private:
    /// The fit is worked out for the picture and for narrower windows in it, down to a line.
    static constexpr int windows = 4;

    /// One axis of the picture. Its window runs from middle - half_width to middle + half_width, at a
    /// distance of 1.
    struct Axis {
        double middle = 0, half_width = 0;
        /// For each window, how far the subject reaches across a plane through the pivot along each of its
        /// edges.
        std::array<double, windows> low{}, high{};

        [[nodiscard]] static double share(int window) { return double(window) / (windows - 1); }
        [[nodiscard]] double low_edge(int window) const { return middle - half_width * share(window); }
        [[nodiscard]] double high_edge(int window) const { return middle + half_width * share(window); }
        [[nodiscard]] double least_distance(bool may_slide) const;
        [[nodiscard]] double centering_slide(double distance) const;
    };

    Camera camera_;
    glm::dvec3 pivot_;
    /// The camera's right, up and back directions in the world.
    glm::dmat3 axes_{1};
    glm::dmat3 level_;
    std::array<Axis, 2> picture_axes_;
    /// From the pivot, the farthest that the subject, and all of the stage, comes towards the camera.
    double subject_size_ = 0, stage_front_ = 0;
};

}  // namespace tessera
