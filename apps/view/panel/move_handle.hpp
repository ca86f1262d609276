#pragma once

#include "view/panel/sketch.hpp"

namespace tessera::view {

/// A handle on the selected object or instance. An arm moves it along that axis, and the middle moves it
/// across the view.
class MoveHandle {
public:
    /// Draws into the current window. Returns whether the handle has the mouse.
    bool run(Document& document, float ui_scale, const Mouse& mouse);

private:
    struct Grip {
        /// None for the middle.
        std::optional<int> axis;
        /// Where the handle was, and where the pointer took hold of it.
        glm::dvec3 anchor, held_at;
        glm::dvec3 first_translation;
    };

    [[nodiscard]] static glm::dvec3 point_under(Document& document, const Grip& grip, glm::vec2 pixel);

    std::optional<Grip> grip_;
};

}  // namespace tessera::view
