#pragma once

#include "view/panel/light_markers.hpp"
#include "view/panel/move_handle.hpp"
#include "view/session.hpp"

namespace tessera::view {

/// What the mouse does over the picture.
class Viewport {
public:
    void run(Session& session, bool shows_lights);

private:
    /// All that decides which point is under the pointer.
    struct Sight {
        Camera camera;
        glm::ivec2 size;
        glm::vec2 pixel;
        std::uint64_t surfaces_version;

        friend bool operator==(const Sight&, const Sight&) = default;
    };

    void turn_wheel(Session& session, float steps, glm::vec2 pixel);

    LightMarkers markers_;
    MoveHandle handle_;
    std::optional<Sight> after_zoom_;
    glm::dvec3 zoom_point_{0};
    /// Whether the press that is under way has moved too far to be a click.
    bool is_drag_ = false;
};

}  // namespace tessera::view
