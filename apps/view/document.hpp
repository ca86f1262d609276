#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/picking.hpp>

#include "view/selection.hpp"

namespace tessera::view {

/// What an edit can affect.
enum class Edit : std::uint8_t {
    look,      ///< Lights and settings: what casts shadows stays as it is.
    surfaces,  ///< Materials and poses.
    content,   ///< Which things are drawn.
};

/// Where a click landed.
struct ClickedPoint {
    glm::dvec3 position{0};
    Topology topology = Topology::triangles;
    std::uint32_t primitive = 0;
};

/// The open scene as the user has changed it, with its camera and selection.
class Document {
public:
    /// Call edited() after each change. Its own camera and size are not used.
    Scene scene;
    CameraController camera{{glm::vec3(0, 0, 1), glm::vec3(0)}, {}, 1};
    /// The picture's, in pixels.
    glm::ivec2 size{1};
    /// An index into the scene's lights.
    std::optional<std::size_t> selected_light;

    void edited(Edit edit);
    /// Each changes with an edit of that kind or a wider one.
    [[nodiscard]] std::uint64_t look_version() const { return look_version_; }
    [[nodiscard]] std::uint64_t surfaces_version() const { return surfaces_version_; }
    [[nodiscard]] std::uint64_t content_version() const { return content_version_; }

    /// With the camera and size of the moment.
    [[nodiscard]] Scene as_seen() const;
    [[nodiscard]] const Stage& stage();
    [[nodiscard]] const SceneCounts& counts();
    /// Of the stage's space.
    [[nodiscard]] View view();
    [[nodiscard]] float distance_to_target() const;
    [[nodiscard]] std::optional<Pick> pick(glm::vec2 pixel);

    [[nodiscard]] const std::optional<Selection>& selection() const { return selection_; }
    [[nodiscard]] const std::optional<ClickedPoint>& clicked() const { return clicked_; }
    void select(const std::optional<Selection>& selection);
    void select_at(glm::vec2 pixel);
    void hide_selection();
    void show_all();

    /// Frames everything if nothing is selected.
    void frame_selection();
    void frame_all();

    /// Turns automatic lights into the scene's own, so that they can be edited. The picture stays the same.
    std::vector<Light>& own_lights();
    /// The scene's own lights, or the automatic ones; not those that models bring.
    [[nodiscard]] std::vector<Light> editable_lights();

private:
    std::optional<Selection> selection_;
    std::optional<ClickedPoint> clicked_;
    std::uint64_t look_version_ = 0, surfaces_version_ = 0, content_version_ = 0;
    Stage stage_;
    /// The same with each group of an OBJ file apart, which only selecting needs.
    Stage groups_{Sections::apart};
    bool is_staged_ = false;
    std::optional<SceneCounts> counts_;
};

}  // namespace tessera::view
