#pragma once

#include <array>
#include <utility>
#include <vector>

#include "scene/camera_geometry.hpp"
#include "scene/ground_shadows.hpp"
#include "scene/subject.hpp"

namespace tessera {

inline constexpr ViewAngles three_quarter_view{35, 24};
inline constexpr float default_margin = 0.05f;

/// The scene's camera or its model's, with its lens fitted to the picture and its `up` settled.
/// Its position and target may still be missing. Throws Error, naming the value, if it is not valid.
Camera chosen_camera(const Scene& scene, const Stage& stage, int width, int height);

/// A flat subject is seen from its face, a room through its open side, and a one-sided subject from that
/// side; any other from the front right.
ViewAngles best_angles(const Subject& subject, const glm::dmat3& level);

/// Places a camera that has no position so that all it is shown just fits the picture, and is centred in it.
class AutomaticView {
public:
    /// `first` decides the direction, unless the camera does. `pivot` is a point of the world near the
    /// subject.
    AutomaticView(const Camera& camera, const PictureEdges& edges, const Subject& first,
                  const glm::dvec3& pivot);

    /// The subject and its shadows must show when the camera has orbited so far about the vertical through
    /// the pivot.
    void include(const Subject& subject, std::span<const GroundShadow> shadows, float orbit_degrees = 0);

    /// Whether the centring may still be off. If so, including the same subjects again will improve it.
    [[nodiscard]] bool refine();

    /// With a position and a target.
    [[nodiscard]] Camera camera() const;

private:
    /// How many windows in the picture one search of the subject measures.
    static constexpr int windows = 4;

    /// One axis of the picture. At a distance of 1, its window of a given share runs from
    /// middle - share * half_width to middle + share * half_width.
    struct Axis {
        double middle = 0, half_width = 0;
        /// The subject is centred when it touches both edges of one window, whose share lies between these.
        double least_share = 0, most_share = 1;
        /// The subject's outermost vertices, from the pivot: along this axis, and towards the camera.
        std::vector<glm::dvec2> outline;

        [[nodiscard]] double share_of(int window) const;
        [[nodiscard]] double low_edge(double share) const { return middle - half_width * share; }
        [[nodiscard]] double high_edge(double share) const { return middle + half_width * share; }
        /// How far the outline reaches across planes through the pivot along a window's low and high edges.
        [[nodiscard]] std::pair<double, double> reach(double share) const;
        /// How much too wide the outline is for a window.
        [[nodiscard]] double excess(double share, double distance) const;
        [[nodiscard]] double least_distance(bool may_slide) const;
        [[nodiscard]] double touching_share(double distance) const;
        [[nodiscard]] double centering_slide(double distance) const;
        void narrow_shares(double distance);
    };

    /// `points` are the outermost along each of `include`'s directions, for a camera with these axes.
    void add_to_outlines(const std::array<glm::dvec3, reach_directions>& points, const glm::dmat3& axes);
    [[nodiscard]] bool may_slide() const { return !camera_.target && !picture_axes_[0].outline.empty(); }
    [[nodiscard]] double distance() const;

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
