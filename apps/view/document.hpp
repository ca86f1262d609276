#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <tessera/scene/counts.hpp>
#include <tessera/scene/picking.hpp>

#include "view/first_view.hpp"
#include "view/history.hpp"
#include "view/selection.hpp"

namespace tessera::view {

/// What an edit can affect.
enum class Edit : std::uint8_t {
    look,      ///< Lights and settings: what casts shadows stays as it is.
    slice,     ///< The moment of the animation or the section plane, which leave the measured size alone.
    surfaces,  ///< Materials and poses.
    content,   ///< Which things are drawn, and where.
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
    /// Call edited() after each change. Its own camera is not used.
    Scene scene;
    FirstView first_view;
    CameraController camera = first_view.camera;
    History history;
    /// Of the picture in the window, in pixels.
    glm::ivec2 size{1};
    /// Whether saved scenes and screenshots have the scene's own size, and not that one.
    bool has_fixed_size = false;
    /// An index into the scene's lights.
    std::optional<std::size_t> selected_light;

    /// Whether the selection has a handle that moves it.
    bool moves_selection = false;
    /// The content_version() that the scene's baked occlusion suits.
    std::uint64_t baked_version = 0;

    /// Takes a scene that was just loaded, and starts a new history.
    void replace(Scene loaded);
    /// Takes a newer version of the scene file, and keeps the history: see History::add_reload.
    void reload(Scene loaded, bool is_same_file);
    /// Takes only the models and images of `loaded`, and so keeps every edit.
    void take_assets(Scene& loaded);
    /// For a change by the user, which can be undone and is unsaved.
    void edited(Edit edit);
    /// For any other change.
    void changed(Edit edit);
    void undo();
    void redo();
    /// Each changes with an edit of that kind or a wider one.
    [[nodiscard]] std::uint64_t look_version() const { return look_version_; }
    [[nodiscard]] std::uint64_t surfaces_version() const { return surfaces_version_; }
    [[nodiscard]] std::uint64_t content_version() const { return content_version_; }

    /// Whether the file's calibrated lens is in use: it is, unless the user has chosen another lens.
    [[nodiscard]] bool has_calibrated_lens() const;
    /// Those of a saved scene, and of a screenshot.
    [[nodiscard]] Camera saved_camera() const;
    [[nodiscard]] glm::ivec2 saved_size() const;
    [[nodiscard]] Scene as_saved() const;
    /// The whole scene, whatever a section cuts away.
    [[nodiscard]] const Stage& stage();
    [[nodiscard]] const SceneCounts& counts();
    /// The smallest box around the whole scene. It does not follow an animation.
    [[nodiscard]] const WorldBounds& extent();
    /// The same for the selected object or instance, if there is one.
    [[nodiscard]] const WorldBounds& selection_extent();
    /// With its unit, where every model has one: glTF is in metres.
    [[nodiscard]] std::string length_text(double length);
    /// X, Y or Z.
    [[nodiscard]] UpAxis up_axis() const;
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
    /// Of the selected instance, or else of the object. There must be a selection.
    [[nodiscard]] glm::dmat4& selection_transform();
    /// Takes the selected instance or object out of the scene.
    void remove_selection();

    /// Seconds in the longest clip that is chosen; 0 without any.
    [[nodiscard]] float duration() const;
    /// Like the camera, the time is saved with the scene but is no edit.
    void set_time(float time);
    /// Removes the section, or cuts the scene in half on the side that is most towards the camera.
    void toggle_section();

    /// Frames everything if nothing is selected.
    void frame_selection();
    void frame_all();

    /// Turns automatic lights into the scene's own, so that they can be edited. The picture stays the same,
    /// except in a photo, which gives only automatic lights soft shadows unasked.
    std::vector<Light>& own_lights();
    /// The scene's own lights, or the automatic ones; not those that models bring.
    [[nodiscard]] std::vector<Light> editable_lights();

private:
    /// For a call that sets the scene from the history, and returns whether it did.
    void restore_with(const std::function<bool()>& restore);
    /// The narrower of the window's picture and the saved one, so that what is framed shows in both.
    [[nodiscard]] float framing_aspect() const;
    const Stage& groups();

    std::optional<Selection> selection_;
    std::optional<ClickedPoint> clicked_;
    std::uint64_t look_version_ = 0, surfaces_version_ = 0, content_version_ = 0;
    Stage stage_;
    /// What is drawn, with each group of an OBJ file apart. Only selecting needs it.
    Stage groups_{Submeshes::apart};
    bool is_staged_ = false;
    std::optional<std::uint64_t> groups_version_;
    std::optional<SceneCounts> counts_;
    std::optional<bool> is_in_metres_;
    std::optional<WorldBounds> extent_, selection_extent_;
};

}  // namespace tessera::view
