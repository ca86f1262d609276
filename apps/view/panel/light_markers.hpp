#pragma once

#include "view/panel/sketch.hpp"

namespace tessera::view {

/// Handles in the picture that move and aim lights. A light with a place shows there. A directional one shows
/// on a ball around the middle of the picture, on the side that its light comes from.
class LightMarkers {
public:
    /// Draws into the current window. Returns whether a marker has the mouse.
    bool run(Document& document, float ui_scale, const Mouse& mouse);

private:
    enum class Grip : std::uint8_t { none, light, aim };
    Grip grip_ = Grip::none;
};

}  // namespace tessera::view
